// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/request/settings.h"

#include <algorithm>

namespace gr::gpufft::plan {

namespace {

std::size_t length_of(double /*number*/) { return 1; }

template <class T>
std::size_t length_of(const values<T>& array)
{
    return array.size();
}

std::size_t length_of(const settings::value& any)
{
    return std::visit([](const auto& which) { return length_of(which); }, any);
}

} // namespace

bool settings::has_shape_of(const settings& other) const
{
    return std::equal(d_all.begin(),
                      d_all.end(),
                      other.d_all.begin(),
                      other.d_all.end(),
                      [](const auto& a, const auto& b) {
                          return a.first == b.first &&
                                 length_of(a.second) == length_of(b.second);
                      });
}

std::vector<std::string> settings::changed_from(const settings& other) const
{
    std::vector<std::string> names;
    for (const auto& [name, mine] : d_all) {
        if (!(mine == other.d_all.at(name))) {
            names.push_back(name);
        }
    }
    return names;
}

} // namespace gr::gpufft::plan
