// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "engine/cpu/buffer.h"
#include "engine/cpu/loops.h"
#include "engine/cpu/samples.h"
#include "plan/request/formats.h"

#include <algorithm>
#include <vector>

namespace gr::gpufft::engine::cpu {

/// Windows a frame into 'size' samples. A shorter one is padded with zeros, and a longer
/// one's pieces are summed.
template <typename Sample>
class folder
{
public:
    folder(sample_format format, std::size_t size)
        : d_format(format), d_size(size), d_piece(size)
    {}

    void
    run(const void* in, const std::vector<real_of<Sample>>& window, Sample* sum) const
    {
        const std::size_t first = std::min(window.size(), d_size);
        samples<Sample>::load(d_format, in, window.data(), first, sum);
        std::fill(sum + first, sum + d_size, Sample{});
        for (std::size_t start = d_size; start < window.size(); start += d_size) {
            const void* piece = frame_at(in, start, plan::traits(d_format).bytes);
            samples<Sample>::load(
                d_format, piece, &window[start], d_size, d_piece.data());
            std::transform(sum, sum + d_size, d_piece.data(), sum, std::plus<>());
        }
    }

private:
    sample_format d_format;
    std::size_t d_size;
    buffer<Sample> d_piece;
};

} // namespace gr::gpufft::engine::cpu
