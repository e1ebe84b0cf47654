// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

namespace gr::gpufft::device {

/// Empty if the variable is not set.
inline std::string environment(const char* variable)
{
    const char* value = std::getenv(variable);
    return value ? value : "";
}

/// The entries of a variable such as PATH.
inline std::vector<std::string> environment_list(const char* variable,
                                                 char separator = ':')
{
    std::vector<std::string> entries;
    std::istringstream list(environment(variable));
    for (std::string entry; std::getline(list, entry, separator);)
        if (!entry.empty())
            entries.push_back(entry);
    return entries;
}

} // namespace gr::gpufft::device
