// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/request/requests.h"

#include <string>
#include <vector>

namespace gr::gpufft::tune {

struct job {
    std::string name;
    plan::request request;
};

/// What to tune on: powers of two, sizes common in radio, and seeded random ones.
std::vector<job> tuning_jobs(unsigned seed);

} // namespace gr::gpufft::tune
