// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <map>
#include <string>

namespace gr::gpufft::device {

/// Texts by file name.
using header_map = std::map<std::string, std::string>;

/// Everything in lib/kernels, embedded by the build.
const header_map& kernel_headers();

} // namespace gr::gpufft::device
