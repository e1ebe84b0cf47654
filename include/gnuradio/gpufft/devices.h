// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpufft/api.h>

#include <string>
#include <vector>

namespace gr::gpufft {

/// Each device that a block can run on, "cpu" last. An entry's first word is the name
/// that selects it: "gpu:0 NVIDIA H100".
GPUFFT_API std::vector<std::string> devices();

} // namespace gr::gpufft
