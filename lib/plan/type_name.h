// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <sstream>
#include <string>

namespace gr::gpufft::plan {

/// "name<first, rest...>": an instantiation of a kernel template.
template <class First, class... Rest>
std::string instance(const char* name, const First& first, const Rest&... rest)
{
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text << std::boolalpha << name << '<' << first;
    ((text << ", " << rest), ...);
    text << '>';
    return text.str();
}

inline const char* real_name(bool is_double) { return is_double ? "double" : "float"; }

} // namespace gr::gpufft::plan
