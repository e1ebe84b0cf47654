// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "unroll.h"
#include "vector_slice.h"

namespace gr::gpufft::kernels {

/// Where an output sample lies in the slice.
struct coordinates {
    int64 frame;
    unsigned column;
    unsigned size;
};

/// Computes each output sample alone. A Formula is a stage with the sample types
/// 'input' and 'output', the number of 'inputs' to load for it, and apply(parameters, a,
/// b, coordinates).
///
/// A thread takes Packs runs of Width samples, one wide access each. Where a pointer is
/// not aligned for that, and in the last block, it takes as many single samples, a
/// block's width apart. Both ways share the arithmetic, so the bits are the same.
template <class Formula, int Width, int Packs>
class elementwise
{
public:
    using input = typename Formula::input;
    using output = typename Formula::output;

    struct arguments {
        typename Formula::parameters formula;
        vector_slice<input, output> slice;
    };

    static GPUFFT_INLINE void run(const arguments& given)
    {
        const auto& job = given.slice;
        const int64 first = static_cast<int64>(block_index()) * block_samples;
        const int64 left = job.frames * job.size - first;
        if (left >= block_samples && is_aligned<input>(job.a) &&
            is_aligned<input>(job.b) && is_aligned<output>(job.output)) {
            run_block<Width, true>(given, first, block_samples);
        } else {
            run_block<1, false>(given,
                                first,
                                left < block_samples ? static_cast<int>(left)
                                                     : block_samples);
        }
    }

private:
    static constexpr int thread_samples = Width * Packs;
    static constexpr int block_samples = thread_samples * vector_threads;

    template <class Sample, int Length>
    struct alignas(Length * sizeof(Sample)) pack {
        Sample at[Length];
    };

    template <class Sample>
    static GPUFFT_INLINE bool is_aligned(const void* address)
    {
        return reinterpret_cast<uint64>(address) % sizeof(pack<Sample, Width>) == 0;
    }

    template <int Length, bool Full>
    static GPUFFT_INLINE void run_block(const arguments& given, int64 first, int samples)
    {
        const auto& job = given.slice;
        constexpr int count = thread_samples / Length;
        const auto for_each_pack = [&](const auto& body) {
            unrolled<count>([&](auto step) {
                constexpr int p = decltype(step)::value;
                const int offset = (p * vector_threads + thread_index()) * Length;
                if (Full || offset < samples) {
                    body(p, offset);
                }
            });
        };
        const auto load = [&](const input* from, int offset) {
            return *reinterpret_cast<const pack<input, Length>*>(from + first + offset);
        };

        // Every load comes before the first store, so that all are in flight at once.
        pack<input, Length> a[count] = {}, b[count] = {};
        for_each_pack([&](int p, int offset) {
            if (Formula::inputs >= 1) {
                a[p] = load(job.a, offset);
            }
            if (Formula::inputs >= 2) {
                b[p] = load(job.b, offset);
            }
        });

        const int64 first_frame = first / job.size;
        const auto first_column = static_cast<unsigned>(first - first_frame * job.size);
        pack<output, Length> results[count] = {};
        for_each_pack([&](int p, int offset) {
            const unsigned past = first_column + offset;
            coordinates where{ first_frame + past / job.size, past % job.size, job.size };
            unrolled<Length>([&](auto step) {
                constexpr int i = decltype(step)::value;
                results[p].at[i] =
                    Formula::apply(given.formula, a[p].at[i], b[p].at[i], where);
                if (++where.column == job.size) {
                    where = { where.frame + 1, 0, job.size };
                }
            });
        });

        for_each_pack([&](int p, int offset) {
            *reinterpret_cast<pack<output, Length>*>(job.output + first + offset) =
                results[p];
        });
    }
};

} // namespace gr::gpufft::kernels
