// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Stages for a sequence that is a whole shape. Each acts along one of its axes, whose
// Length elements lie Inner apart.

#include "loads.h"

namespace gr::gpufft::kernels {

template <class Source, int Length, int Inner>
struct windowed_along : wrapper<Source, real_table<Source>> {
    using wrapper<Source, real_table<Source>>::wrapper;

    GPUFFT_INLINE auto operator()(position n) const
    {
        return this->next(n) * this->own(n.within<Length * Inner, Inner>());
    }
};

/// As a load it is ifftshift, and as a store fftshift.
template <class Stage, int Length, int Inner>
struct shifted_along : wrapper<Stage> {
    using wrapper<Stage>::wrapper;

    template <class... Bin>
    GPUFFT_INLINE auto operator()(position n, Bin... bin) const
    {
        return this->next(n.rotated_within<Length / 2 * Inner, Length * Inner>(), bin...);
    }
};

} // namespace gr::gpufft::kernels
