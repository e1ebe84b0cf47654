// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstddef>

namespace gr::gpufft::stream {

/// Zeroed host memory in whole pages, mapped twice in a row: a range that runs off the
/// end goes on at the start.
class pages
{
public:
    /// Throws std::system_error.
    explicit pages(std::size_t least_bytes);
    ~pages();
    pages(const pages&) = delete;
    pages& operator=(const pages&) = delete;

    char* data() const { return d_data; }
    /// Of one of the two mappings.
    std::size_t bytes() const { return d_bytes; }

private:
    std::size_t d_bytes;
    char* d_data;
};

} // namespace gr::gpufft::stream
