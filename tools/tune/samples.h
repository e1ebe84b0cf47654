// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/cost/line_plan.h"

#include <iosfwd>
#include <string>
#include <vector>

namespace gr::gpufft::tune {

/// One timed kernel. The choice's 'cycles' are the measured ones.
struct sample {
    plan::line_choice choice;
    int registers = 0;
    int spilled_bytes = 0;
    std::string job; ///< What it was planned for: one word.
};

/// One line of numbers each.
std::ostream& operator<<(std::ostream& out, sample timed);
std::vector<sample> read_samples(std::istream& in);

} // namespace gr::gpufft::tune
