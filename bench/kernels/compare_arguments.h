// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What the host passes to the comparing kernel. Plain C++, as both sides include it.

namespace gr::gpufft::kernels::benchmark {

constexpr int compare_threads = 256;
constexpr int words_per_thread = 8;
constexpr unsigned tally_marks = 1U << 16U;

struct tally {
    unsigned wrong_units;
    /// The number of the unit that was last counted, by that number's remainder.
    unsigned marks[tally_marks];
};

struct compare_arguments {
    void* output;
    const void* expected; ///< One period of units.
    tally* found;
    unsigned words;
    unsigned unit_words;
    unsigned period_words;
    unsigned first_word; ///< Of 'expected', where the output starts.
    unsigned first_unit; ///< A number for it that no earlier launch has used.
};

} // namespace gr::gpufft::kernels::benchmark
