// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "platform.h"

namespace gr::gpufft::kernels {

/// The lowest 'bits' bits in reverse order, for 0 to 31 bits.
GPUFFT_INLINE unsigned reverse_bits(unsigned value, unsigned bits)
{
    value = ((value & 0x55555555U) << 1U) | ((value >> 1U) & 0x55555555U);
    value = ((value & 0x33333333U) << 2U) | ((value >> 2U) & 0x33333333U);
    value = ((value & 0x0f0f0f0fU) << 4U) | ((value >> 4U) & 0x0f0f0f0fU);
    value = ((value & 0x00ff00ffU) << 8U) | ((value >> 8U) & 0x00ff00ffU);
    value = (value << 16U) | (value >> 16U);
    return value >> 1U >> (31U - bits);
}

} // namespace gr::gpufft::kernels
