// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <fftw3.h>

#include <functional>

namespace gr::gpufft::engine::cpu {

/// The fastest plan that 'plan_with' gives, which takes FFTW's flags. Timing the
/// candidates takes seconds, so the outcome is kept in the kernel cache for later
/// processes. The caller holds the planner's lock.
fftwf_plan measured_plan(const std::function<fftwf_plan(unsigned)>& plan_with);

} // namespace gr::gpufft::engine::cpu
