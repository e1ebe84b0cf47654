// SPDX-License-Identifier: GPL-3.0-or-later
#include "device/code_cache.h"

#include "device/digest.h"
#include "device/disk_cache.h"
#include "device/translation_unit.h"

namespace gr::gpufft::device {

constexpr std::size_t most_bytes_in_memory = 32 << 20;

code_cache::code_cache(backend::compiler& compiler, std::string target)
    : d_compiler(compiler), d_target(std::move(target))
{}

std::string code_cache::key(const kernel_spec& spec) const
{
    const auto identity = d_compiler.identity();
    const auto unit = make_translation_unit(spec);
    std::vector<std::string_view> parts{ identity, d_target, unit.source };
    for (const auto& [name, text] : unit.headers)
        parts.insert(parts.end(), { name, text });
    return digest(parts);
}

std::optional<std::string> code_cache::find(const std::string& key)
{
    {
        const std::lock_guard lock(d_mutex);
        if (const auto found = d_codes.find(key); found != d_codes.end())
            return found->second;
    }
    auto code = disk_cache::from_environment().find(key);
    if (code)
        remember(key, *code);
    return code;
}

std::string code_cache::compile(const std::string& key, const kernel_spec& spec)
{
    auto code = gpufft::device::compile(d_compiler, spec, d_target).code;
    disk_cache::from_environment().store(key, code);
    remember(key, code);
    return code;
}

void code_cache::remember(const std::string& key, const std::string& code)
{
    const std::lock_guard lock(d_mutex);
    d_bytes += code.size();
    if (d_bytes > most_bytes_in_memory) {
        d_codes.clear();
        d_bytes = code.size();
    }
    d_codes[key] = code;
}

} // namespace gr::gpufft::device
