// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What the host passes to the FFT kernels. Plain C++, as both sides include it.

namespace gr::gpufft::kernels {

/// The tables that the planner may give a kernel.
enum table_role {
    forward_twiddles,
    backward_twiddles, ///< For a convolution's second transform.
    row_twiddles,      ///< For a cluster's second pass.
    fine_step_twiddles,
    coarse_step_twiddles,
    window_weights,
    chirp_before,
    chirp_after,
    filter_spectrum,
    gather_order,
    scatter_order,
    tangle_twiddles,
    coarse_tangle_twiddles,
    table_roles
};

struct transform_arguments {
    const void* input[2]; ///< The second is an imaginary part, or another operand.
    void* output[2];
    void* work[2]; ///< Between the passes of a long transform; one for each operand.
    const void* tables[table_roles];
    double scale;
    long long hop;          ///< Samples between frames that may overlap.
    long long input_count;  ///< Samples that a filter may read.
    long long output_count; ///< Samples that a filter must write.
    int history;            ///< A filter's taps, less one.
    int folds;              ///< Pieces of a polyphase window.
    unsigned lines;
};

constexpr int max_chain_links = 3;

struct chain_link {
    transform_arguments pass;
    unsigned lines_per_slice;
    unsigned lines_per_block;
    unsigned blocks_per_slice;
};

struct chain_arguments {
    chain_link links[max_chain_links];
    unsigned* tickets;  ///< Drawn so far; zero at the start.
    unsigned* finished; ///< Blocks, by [link][slice]; zero at the start.
    unsigned blocks_per_round;
    unsigned slices;
    unsigned lag;
};

/// The bit of each detector in a set, and its row in the buffers of an average.
enum detector_row { mean_row, max_row, min_row, detector_rows };

/// A run of frames within a stream of averages. Each average is cut into groups, counted
/// from its start; frames and groups here are counted from the first average's start.
struct averaging_run {
    long long first_frame;
    long long end_frame;
    long long average;
    long long groups_per_average;
    long long first_group;
    int group_frames;
    void* groups[detector_rows];        ///< [group - first_group][bin]
    void* carried_group[detector_rows]; ///< [bin], of a group that a run left unfinished.
};

struct group_arguments {
    transform_arguments transform; ///< One line is one group.
    averaging_run run;
};

/// Several, since finding an average's groups costs more than adding them.
constexpr int bins_per_thread = 4;

struct average_arguments {
    averaging_run run;
    const double* carried_in[detector_rows]; ///< [bin], of an unfinished average.
    double* carried_out[detector_rows];
    const double* smoothed_in; ///< [bin]; null or non-finite to start afresh.
    double* smoothed_out;
    void* outputs[detector_rows];
    double alpha;
    double per_frame;   ///< 1 / average.
    long long averages; ///< That the run touches, finished or not.
    long long finished;
    int lanes; ///< Threads per bin: 1 when smoothing, else 'averages'.
    int shift;
    int doubled_below; ///< Bins from 1 up to this count twice.
    int db;
    int smooth_from_zero;
};

/// A butterfly's twiddles are w^r for r below its radix. With s = twiddle_step(radix),
/// tables hold w^1 to w^(s-1) and then w^s, w^2s...; each other power is one product.
/// That costs less than a load, and far less accuracy than a recurrence.
constexpr int twiddle_step(int radix)
{
    int step = 1;
    while (step * step < radix) {
        ++step;
    }
    return radix <= 5 ? radix : step;
}

constexpr int twiddle_rows(int radix)
{
    return twiddle_step(radix) - 1 + (radix - 1) / twiddle_step(radix);
}

} // namespace gr::gpufft::kernels
