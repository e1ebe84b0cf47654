// SPDX-License-Identifier: GPL-3.0-or-later
#include "device/digest.h"

// As a header alone, so that nothing more is needed at run time.
#define XXH_INLINE_ALL
#include <boost/algorithm/hex.hpp>
#include <xxhash.h>

#include <cstdint>
#include <iterator>

namespace gr::gpufft::device {

std::string digest(const std::vector<std::string_view>& parts)
{
    XXH3_state_t hash{};
    XXH3_128bits_reset(&hash);
    for (const auto part : parts) {
        const std::uint64_t length = part.size();
        XXH3_128bits_update(&hash, &length, sizeof length);
        XXH3_128bits_update(&hash, part.data(), part.size());
    }
    XXH128_canonical_t bytes;
    XXH128_canonicalFromHash(&bytes, XXH3_128bits_digest(&hash));
    std::string text;
    boost::algorithm::hex_lower(
        std::begin(bytes.digest), std::end(bytes.digest), std::back_inserter(text));
    return text;
}

} // namespace gr::gpufft::device
