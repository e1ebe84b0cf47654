// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <volk/volk.h>

#include <cstddef>
#include <memory>
#include <new>

namespace gr::gpufft::engine::cpu {

/// Aligned for SIMD and left uninitialised, so that unused pages cost no memory.
template <typename T>
class buffer
{
public:
    explicit buffer(std::size_t count)
        : d_data(static_cast<T*>(volk_malloc((count + 1) * sizeof(T), cache_line)))
    {
        if (!d_data) {
            throw std::bad_alloc();
        }
    }

    T* data() const { return d_data.get(); }

private:
    static constexpr std::size_t cache_line = 64;

    struct release {
        void operator()(T* data) const { volk_free(data); }
    };

    std::unique_ptr<T, release> d_data;
};

} // namespace gr::gpufft::engine::cpu
