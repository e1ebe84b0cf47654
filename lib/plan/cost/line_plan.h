// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <algorithm>
#include <cstddef>
#include <tuple>
#include <vector>

namespace gr::gpufft::plan {

enum class staging { never, allowed, required };

/// How a kernel meets memory on its way in, or out.
struct line_access {
    int sample_bytes = 8;
    int sixteenths = 16; ///< The samples moved, as a share of the line's length.
    /// Lines that are side by side in memory; 0 if each line is contiguous.
    int columns = 0;
    staging staged = staging::never;
    int run = 0; ///< Where a contiguous line is stored in pieces: the samples in each.
    bool is_real = false; ///< Each sample is an element's real part, with no other.

    auto key() const
    {
        return std::tie(sample_bytes, sixteenths, columns, staged, run, is_real);
    }
};

/// What one kernel must do to each line.
struct line_task {
    int length = 1;
    bool is_double = false;
    int transforms = 1;    ///< 2 with a fixed filter, 3 with a second operand.
    int only_radix = 0;    ///< 0 for any.
    int look_ups = 0;      ///< Table entries that each element is multiplied by.
    int accumulators = 0;  ///< Real numbers per element that outlive a frame.
    bool permuted = false; ///< Rader's order, through shared memory.
    bool mirrored = false; ///< Lines come in pairs.
    bool tangled = false;  ///< Each element is made of two loads.
    line_access in;
    line_access out;
    /// Where the line is a shape: the product of its fastest axis, of its two fastest and
    /// so on, short of the whole.
    std::vector<int> spans{};

    bool is_shape() const { return !spans.empty(); }

    /// One transform along one axis, from a contiguous line to another.
    bool is_plain_row() const
    {
        return in.columns == 0 && out.columns == 0 && !is_shape() && transforms == 1 &&
               accumulators == 0;
    }

    /// kernels::pass's Span and Inner, where earlier passes' radices multiply to 'done'.
    int span_at(int done) const
    {
        const auto next = std::upper_bound(spans.begin(), spans.end(), done);
        return next == spans.end() ? length : *next;
    }
    int inner_at(int done) const
    {
        const auto next = std::upper_bound(spans.begin(), spans.end(), done);
        return next == spans.begin() ? 1 : *(next - 1);
    }

    int element_bytes() const { return is_double ? 16 : 8; }

    auto key() const
    {
        return std::tuple_cat(
            std::tie(length, is_double, transforms, only_radix),
            std::tie(look_ups, accumulators, permuted, mirrored, tangled, spans),
            in.key(),
            out.key());
    }

    bool operator<(const line_task& other) const { return key() < other.key(); }
};

/// One way to do it.
struct line_plan {
    std::vector<int> radices;
    int team = 1;  ///< Threads per line.
    int lines = 1; ///< Per block.
    int resident_blocks = 1;
    bool staged_in = false;
    bool staged_out = false;
    /// What bank conflicts add to each element's shared-memory accesses, where counted.
    double conflicts = 0;

    int threads() const { return team * lines; }

    auto key() const
    {
        return std::tie(radices, team, lines, resident_blocks, staged_in, staged_out);
    }

    bool operator==(const line_plan& other) const { return key() == other.key(); }
};

struct line_choice {
    line_task task;
    line_plan plan;
    double cycles = 0; ///< Of one processor, per element, as predicted.
};

} // namespace gr::gpufft::plan
