// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/request/values.h"

#include <map>
#include <string>
#include <variant>

namespace gr::gpufft::plan {

/// The values of a request that can change under a running processor, by name.
class settings
{
public:
    using value = std::variant<double, real_values, complex_values>;

    settings() = default;
    settings(std::initializer_list<std::pair<const std::string, value>> all) : d_all(all)
    {}

    void set(const std::string& name, value given) { d_all[name] = std::move(given); }
    void adopt(const std::string& name, const settings& from)
    {
        set(name, from.d_all.at(name));
    }

    double number(const std::string& name) const
    {
        return std::get<double>(d_all.at(name));
    }
    std::size_t whole(const std::string& name) const
    {
        return static_cast<std::size_t>(number(name));
    }
    const real_values& reals(const std::string& name) const
    {
        return std::get<real_values>(d_all.at(name));
    }
    const complex_values& complexes(const std::string& name) const
    {
        return std::get<complex_values>(d_all.at(name));
    }

    /// Whether both have the same names and lengths, and so one processor serves both.
    bool has_shape_of(const settings& other) const;
    /// The names whose values differ from those of settings of the same shape.
    std::vector<std::string> changed_from(const settings& other) const;

private:
    std::map<std::string, value> d_all;
};

} // namespace gr::gpufft::plan
