// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

/// What the host and the vector-operation kernels agree on.
namespace gr::gpufft::kernels {

constexpr int vector_threads = 256;

/// The widest access that a thread can make.
constexpr int pack_bytes = 16;

/// The most that a reduction's partial result takes.
constexpr int partial_bytes = 24;

struct vector_arguments {
    const void* a;
    const void* b;
    void* output;
    const void* table;
    void* partials;
    long long frames;
    unsigned size;           ///< Samples in an input frame.
    unsigned rows, columns;  ///< Of a transpose's input.
    unsigned size_bits;      ///< log2(size), for bit reversal.
    unsigned first_row;      ///< Of the identity matrix.
    unsigned segments;       ///< How many parts of a frame a reduction sums apart.
    unsigned segment_length; ///< The last may be shorter.
    unsigned lanes;          ///< Threads that sum one segment: a power of two.
    double scalar_re, scalar_im;
};

} // namespace gr::gpufft::kernels
