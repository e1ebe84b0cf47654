// SPDX-License-Identifier: GPL-3.0-or-later
#include "maths/fftw_planner_lock.h"

#include <gnuradio/fft/fft.h>

namespace gr::gpufft::maths {

std::unique_lock<std::mutex> lock_fftw_planner()
{
    return std::unique_lock(gr::fft::planner::mutex());
}

} // namespace gr::gpufft::maths
