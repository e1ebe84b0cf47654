// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gr::gpufft::device {

inline constexpr std::size_t digest_length = 32;

/// XXH128 in hexadecimal. Lengths are hashed too, so no two lists give the same bytes.
std::string digest(const std::vector<std::string_view>& parts);

} // namespace gr::gpufft::device
