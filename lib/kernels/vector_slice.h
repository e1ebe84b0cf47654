// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "parameters.h"
#include "vector_sizes.h"

namespace gr::gpufft::kernels {

/// The frames that a vector operation takes and gives. A port that it lacks is null.
template <class Input, class Output = Input>
struct vector_slice {
    const Input* a;
    const Input* b;
    Output* output;
    int64 frames;
    alignas(8) unsigned size; ///< Samples in an input frame.
};

} // namespace gr::gpufft::kernels
