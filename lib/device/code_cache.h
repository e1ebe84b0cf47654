// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device/backend.h"

#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace gr::gpufft::device {

/// Compiled code for one target: in memory, and behind that on disk. Thread-safe.
class code_cache
{
public:
    code_cache(backend::compiler& compiler, std::string target);

    /// A digest of all that decides the code: source, compiler, driver and target.
    std::string key(const kernel_spec& spec) const;
    std::optional<std::string> find(const std::string& key);
    /// Compiles afresh, and keeps the code under the key.
    std::string compile(const std::string& key, const kernel_spec& spec);

private:
    void remember(const std::string& key, const std::string& code);

    backend::compiler& d_compiler;
    std::string d_target;
    std::mutex d_mutex;
    std::map<std::string, std::string> d_codes;
    std::size_t d_bytes = 0;
};

} // namespace gr::gpufft::device
