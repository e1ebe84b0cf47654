// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/attributes.h>

#ifdef gnuradio_gpufft_EXPORTS
#define GPUFFT_API __GR_ATTR_EXPORT
#else
#define GPUFFT_API __GR_ATTR_IMPORT
#endif
