// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// A first step for long averages of frames that are rows already. It shortens each
// thread's walk, so that even one unfinished average fills the device.

#include "averages.h"

namespace gr::gpufft::kernels {

/// A thread takes a few bins of one group, to their total by Rule.
template <class Share, int Threads, class Sample, class Rule>
struct row_group_kernel {
    struct arguments {
        const Sample* frames;
        double* groups;        ///< [group - first_group][bin]
        const double* carried; ///< [bin], of a group that an earlier run left unfinished.
        averaging_run run;
        alignas(8) unsigned group_count;
    };

    static GPUFFT_INLINE void run(const arguments& given)
    {
        const unsigned thread = block_index() * Threads + thread_index();
        const int64 group = thread / Share::team;
        if (group >= given.group_count) {
            return;
        }
        const Share mine{ static_cast<int>(thread % Share::team) };
        const group_span span(given.run, given.run.first_group + group);
        typename Share::numbers totals;
        mine.for_each([&](int slot, position bin) {
            totals.at[slot] =
                span.resumed ? *bin.in(given.carried) : Rule::template none<double>();
        });
        mine.template add_rows<Rule>(
            totals, given.frames, span.first, span.first + span.count);
        mine.for_each([&](int slot, position bin) {
            *bin.in(given.groups + group * Share::bins) = totals.at[slot];
        });
    }
};

} // namespace gr::gpufft::kernels
