// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/request/algorithms.h"

#include "plan/factors.h"

#include <array>
#include <stdexcept>
#include <string>

namespace gr::gpufft::plan {

namespace {

/// What the algorithm needs of a length; empty if this one has it.
std::string unmet_need(algorithm method, std::size_t length)
{
    switch (method) {
    case algorithm::direct:
        return length <= max_direct_length
                   ? ""
                   : "at most " + std::to_string(max_direct_length) + " points";
    case algorithm::radix2:
        return is_power_of_two(length) ? "" : "a power of two";
    case algorithm::radix4:
        return is_power_of_two(length) && prime_factors(length).size() % 2 == 0
                   ? ""
                   : "a power of four";
    case algorithm::mixed:
        return largest_prime_factor(length) <= max_prime_radix
                   ? ""
                   : "a size with no prime factor above " +
                         std::to_string(max_prime_radix);
    case algorithm::rader:
        return is_prime(length) ? "" : "a prime";
    default:
        return "";
    }
}

} // namespace

const char* name_of(algorithm method)
{
    return std::array{
        "auto", "direct", "radix2", "radix4", "mixed", "rader", "bluestein"
    }
        .at(static_cast<std::size_t>(method));
}

void require_capable(algorithm method, std::size_t length)
{
    const std::string need = unmet_need(method, length);
    if (!need.empty()) {
        throw std::invalid_argument(std::string("algorithm \"") + name_of(method) +
                                    "\" cannot transform size " + std::to_string(length) +
                                    ": it needs " + need +
                                    R"(; "auto" and "bluestein" take any size)");
    }
}

} // namespace gr::gpufft::plan
