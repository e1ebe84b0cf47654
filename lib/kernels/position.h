// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "unroll.h"

namespace gr::gpufft::kernels {

/// An element's index, kept in the parts that the compiler needs and would not find.
/// All but 'base' are constants once loops are unrolled. So a thread's accesses share one
/// address and differ by a literal, and most range checks vanish.
struct position {
    int base;
    int offset;
    int least; ///< Bounds on the whole index.
    int most;

    /// An index that is known only to lie below a limit.
    static GPUFFT_INLINE position under(int limit, int index)
    {
        return { index, 0, 0, limit - 1 };
    }

    static GPUFFT_INLINE position anywhere(int index) { return under(1 << 30, index); }

    GPUFFT_INLINE int index() const { return base + offset; }

    GPUFFT_INLINE bool below(int limit) const
    {
        return most < limit || (least < limit && base < limit - offset);
    }

    GPUFFT_INLINE bool is(int wanted) const
    {
        return least <= wanted && wanted <= most && base == wanted - offset;
    }

    /// The element at this position of an array whose elements lie Stride apart.
    template <int Stride = 1, class Element>
    GPUFFT_INLINE Element* in(Element* array) const
    {
        return array + base * Stride + offset * Stride;
    }

    /// Gap for each whole Run of elements before this one. Here and in within(), whole
    /// runs move from the division into the literal.
    template <int Run, int Gap>
    GPUFFT_INLINE position gaps() const
    {
        if (most < Run) {
            return {};
        }
        return { quotient<Run>(base + offset % Run) * Gap,
                 offset / Run * Gap,
                 least / Run * Gap,
                 most / Run * Gap };
    }

    /// index % Span / Inner: its place along one axis of a shape.
    template <int Span, int Inner = 1>
    GPUFFT_INLINE position within() const
    {
        const position rest =
            most < Span ? *this : under(Span, remainder_of<Span>(base + offset % Span));
        return Inner == 1 ? rest : rest.gaps<Inner, 1>();
    }

    /// (index + By) % Length, for an index below Length.
    template <int By, int Length>
    GPUFFT_INLINE position rotated() const
    {
        if (most < Length - By || least >= Length - By) {
            const int step = most < Length - By ? By : By - Length;
            return { base, offset + step, least + step, most + step };
        }
        return { below(Length - By) ? base : base - Length, offset + By, 0, Length - 1 };
    }

    /// The same within each Span of elements.
    template <int By, int Span>
    GPUFFT_INLINE position rotated_within() const
    {
        // Neither part may go below 0, as a later stage divides them again.
        const int step = within<Span>().below(Span - By) ? By : By - Span;
        return { base + offset % Span + step,
                 offset / Span * Span,
                 least / Span * Span,
                 most / Span * Span + Span - 1 };
    }
};

GPUFFT_INLINE position operator+(position a, int constant)
{
    return { a.base, a.offset + constant, a.least + constant, a.most + constant };
}

GPUFFT_INLINE position operator+(position a, position b)
{
    return { a.base + b.base, a.offset + b.offset, a.least + b.least, a.most + b.most };
}

GPUFFT_INLINE position operator-(int constant, position a)
{
    return { -a.base, constant - a.offset, constant - a.most, constant - a.least };
}

GPUFFT_INLINE position operator*(position a, int constant)
{
    return {
        a.base * constant, a.offset * constant, a.least * constant, a.most * constant
    };
}

} // namespace gr::gpufft::kernels
