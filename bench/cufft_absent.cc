// SPDX-License-Identifier: GPL-3.0-or-later
#include "cufft_peer.h"

namespace gr::gpufft::bench {

std::unique_ptr<cufft_peer> load_cufft(device::device& /* gpu */)
{
    throw std::runtime_error("the benchmark was built without cuFFT");
}

} // namespace gr::gpufft::bench
