// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <sys/mman.h>

#include <array>
#include <cstdint>
#include <mutex>
#include <vector>

/// Faulting in a fresh vector's pages takes five times as long as filling them, and would
/// be most of a setter's time.
namespace gr::gpufft::plan {

constexpr std::size_t large_vector_bytes = 4 << 20;

/// The last two vectors that were recycled.
template <class T>
struct spare_vectors {
    static spare_vectors& instance()
    {
        // Never destroyed, as a block may outlive the statics.
        static auto* const only = new spare_vectors;
        return *only;
    }

    std::mutex mutex;
    std::array<std::vector<T>, 2> kept;
    std::size_t turn = 0;
};

/// Keeps a vector's memory for with_room_for(), if it is large but not huge.
template <class T>
void recycle(std::vector<T> used)
{
    const std::size_t bytes = used.capacity() * sizeof(T);
    if (bytes >= large_vector_bytes && bytes <= 4 * large_vector_bytes) {
        auto& spares = spare_vectors<T>::instance();
        used.clear();
        const std::lock_guard lock(spares.mutex);
        spares.kept[spares.turn++ % spares.kept.size()].swap(used);
    }
}

/// An empty vector with room for so many: if large, a recycled one or in huge pages.
template <class T>
std::vector<T> with_room_for(std::size_t count)
{
    std::vector<T> room;
    if (count * sizeof(T) < large_vector_bytes) {
        room.reserve(count);
        return room;
    }
    auto& spares = spare_vectors<T>::instance();
    const std::lock_guard lock(spares.mutex);
    for (std::vector<T>& spare : spares.kept) {
        if (spare.capacity() == count) {
            room.swap(spare);
            return room;
        }
    }
    room.reserve(count);
    constexpr std::size_t page = 4096;
    auto* const first = reinterpret_cast<char*>(room.data());
    const std::size_t ragged = -reinterpret_cast<std::uintptr_t>(first) % page;
    madvise(first + ragged, count * sizeof(T) - ragged, MADV_HUGEPAGE);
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
