// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <iostream>
#include <string>

namespace gr::gpufft::test {

inline int skipped_tests = 0;

/// Says that a part of a test did not run; scripts/test lists these lines.
inline void skip_part(const std::string& why)
{
    std::cout << "\nSKIPPED: " << why << std::endl;
}

/// For a test that returns without checking anything. If all of a program's tests do,
/// CTest shows it as skipped.
inline void skip(const std::string& why)
{
    skip_part(why);
    ++skipped_tests;
}

} // namespace gr::gpufft::test
