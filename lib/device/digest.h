// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <boost/algorithm/hex.hpp>
#include <boost/uuid/detail/sha1.hpp>

#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

namespace gr::gpufft::device {

inline constexpr std::size_t digest_length = 40;

/// SHA-1 in hexadecimal. Lengths are hashed too, so no two lists give the same bytes.
inline std::string digest(const std::vector<std::string_view>& parts)
{
    boost::uuids::detail::sha1 hash;
    for (const auto part : parts) {
        const std::uint64_t length = part.size();
        hash.process_bytes(&length, sizeof length);
        hash.process_bytes(part.data(), part.size());
    }
    boost::uuids::detail::sha1::digest_type words;
    hash.get_digest(words);
    std::string text;
    boost::algorithm::hex_lower(
        std::begin(words), std::end(words), std::back_inserter(text));
    return text;
}

} // namespace gr::gpufft::device
