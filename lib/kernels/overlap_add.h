// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "formats.h"
#include "parameters.h"

namespace gr::gpufft::kernels {

/// Weights frames of Size, and adds them up Hop apart. A thread makes one sample, in f64
/// and in the frames' order, so no bit depends on where launches cut the stream. Samples
/// that later frames will still reach are left in a tail.
template <class Frame, class Sample, int Size, int Hop, int Threads>
struct overlap_add_kernel {
    struct arguments {
        const Frame* frames;
        Sample* output;
        table<double> weights;
        const complex<double>* tail_in;
        complex<double>* tail_out;
        alignas(8) int is_first; ///< There is no 'tail_in' yet.
        alignas(8) unsigned frame_count;
    };

    static GPUFFT_INLINE void run(const arguments& given)
    {
        constexpr unsigned tail = Size - Hop;
        const unsigned n = block_index() * Threads + thread_index();
        const unsigned finished = given.frame_count * Hop;
        if (n >= finished + tail) {
            return;
        }
        complex<double> sum{};
        if (given.is_first == 0 && n + Hop < Size) {
            sum = given.tail_in[n];
        }
        const unsigned last = n < finished ? n / Hop : given.frame_count - 1;
        for (unsigned frame = n < Size ? 0 : (n - Size) / Hop + 1; frame <= last;
             ++frame) {
            const position m = position::under(Size, static_cast<int>(n - frame * Hop));
            const Frame value = *m.in(given.frames + static_cast<int64>(frame) * Size);
            sum = fused(decode<double>(value), given.weights(m), sum);
        }
        if (n < finished) {
            given.output[n] = encode<Sample>(sum);
        } else {
            given.tail_out[n - finished] = sum;
        }
    }
};

} // namespace gr::gpufft::kernels
