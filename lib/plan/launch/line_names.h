// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/cost/line_plan.h"
#include "plan/launch/program.h"

#include <string>

namespace gr::gpufft::plan {

/// A line choice as the kernel templates spell it, with the twiddles that they read.
struct line_names {
    explicit line_names(const line_choice& choice);

    /// It lacks only its blocks.
    launch launch_of(const char* header, const stage& kernel) const;

    line_choice choice;
    std::string tile;
    stage staged; ///< The source, after a prologue.
    stage forward;
    stage backward; ///< Empty unless the task transforms back.
    std::size_t shared_bytes = 0;
};

/// Such as "radices 16x16x4 on 2x64 threads".
std::string describe(const line_plan& plan);

} // namespace gr::gpufft::plan
