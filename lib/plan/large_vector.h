// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <sys/mman.h>

#include <cstdint>
#include <vector>

namespace gr::gpufft::plan {

/// An empty vector with room for so many. A large one asks for huge pages, as faulting in
/// small ones would take five times as long as filling them.
template <class T>
std::vector<T> with_room_for(std::size_t count)
{
    constexpr std::size_t page = 4096, large = 4 << 20;
    std::vector<T> room;
    room.reserve(count);
    if (count * sizeof(T) >= large) {
        auto* const first = reinterpret_cast<char*>(room.data());
        const std::size_t ragged = -reinterpret_cast<std::uintptr_t>(first) % page;
        madvise(first + ragged, count * sizeof(T) - ragged, MADV_HUGEPAGE);
    }
    return room;
}

/// So many zeros, in such a vector.
template <class T>
std::vector<T> zeros(std::size_t count)
{
    std::vector<T> all = with_room_for<T>(count);
    all.resize(count);
    return all;
}

} // namespace gr::gpufft::plan
