// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstddef>

namespace gr::gpufft::emulator {

/// Memory full of NaNs, between pages that nothing may touch. It ends as close to the
/// upper one as its alignment allows.
class guarded_memory
{
public:
    guarded_memory(std::size_t bytes, std::size_t alignment);
    guarded_memory(const guarded_memory&) = delete;
    guarded_memory& operator=(const guarded_memory&) = delete;
    ~guarded_memory();

    unsigned char* data() const { return d_data; }
    std::size_t size() const { return d_bytes; }
    void poison();
    /// Whether the gaps between the memory and its guard pages are as they were.
    bool gaps_are_intact() const;

private:
    std::size_t d_bytes;
    std::size_t d_open_bytes;
    unsigned char* d_open = nullptr;
    unsigned char* d_data = nullptr;
};

} // namespace gr::gpufft::emulator
