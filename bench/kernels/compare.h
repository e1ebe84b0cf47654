// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "compare_arguments.h"
#include "platform.h"

namespace gr::gpufft::kernels::benchmark {

/// Counts the units that differ in any bit, and spoils the output for the next run.
template <class Word>
struct compare {
    using arguments = compare_arguments;

    static GPUFFT_INLINE void run(const arguments& job)
    {
        auto* output = static_cast<Word*>(job.output);
        const auto* expected = static_cast<const Word*>(job.expected);
        const unsigned first =
            block_index() * compare_threads * words_per_thread + thread_index();
        Word found[words_per_thread] = {};
        for (unsigned step = 0; step < words_per_thread; ++step) {
            const unsigned word = first + step * compare_threads;
            found[step] = word < job.words ? output[word] : 0;
        }
        for (unsigned step = 0; step < words_per_thread; ++step) {
            const unsigned word = first + step * compare_threads;
            if (word < job.words) {
                const Word right = expected[(job.first_word + word) % job.period_words];
                output[word] = static_cast<Word>(~right);
                if (found[step] != right) {
                    count(*job.found, job.first_unit + word / job.unit_words);
                }
            }
        }
    }

    static GPUFFT_INLINE void count(tally& found, unsigned unit)
    {
        const unsigned mark = unit | 1U << 31U; // Never the 0 that marks start as.
        if (atomicExch(&found.marks[unit % tally_marks], mark) != mark) {
            atomicAdd(&found.wrong_units, 1U);
        }
    }
};

} // namespace gr::gpufft::kernels::benchmark
