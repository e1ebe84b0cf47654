// SPDX-License-Identifier: GPL-3.0-or-later
#include "job.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <numeric>
#include <sstream>
#include <stdexcept>

namespace gr::gpufft::bench {
namespace {

std::vector<std::string> split(const std::string& text, char separator)
{
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) {
        parts.push_back(part);
    }
    return parts;
}

std::string json_string(std::string text)
{
    const auto is_control = [](unsigned char letter) { return letter < ' '; };
    std::replace_if(text.begin(), text.end(), is_control, ' ');
    std::ostringstream json;
    json << std::quoted(text);
    return json.str();
}

} // namespace

job::job(const std::string& text)
{
    for (const auto& field : split(text, ',')) {
        const auto parts = split(field, '=');
        if (parts.size() != 2) {
            throw std::invalid_argument("\"" + field + "\" is not key=value");
        }
        d_fields[parts[0]] = parts[1];
    }
}

std::string job::text(const std::string& key, const std::string& otherwise) const
{
    const auto found = d_fields.find(key);
    return found == d_fields.end() ? otherwise : found->second;
}

std::size_t job::number(const std::string& key, std::size_t otherwise) const
{
    return std::stoull(text(key, std::to_string(otherwise)));
}

std::vector<std::size_t> job::shape() const
{
    std::vector<std::size_t> axes;
    for (const auto& axis : split(text("size", "1"), 'x')) {
        axes.push_back(std::stoull(axis));
        if (axes.back() == 0) {
            throw std::invalid_argument("size must be at least 1");
        }
    }
    return axes;
}

std::size_t job::size() const
{
    const auto axes = shape();
    return std::accumulate(
        axes.begin(), axes.end(), std::size_t{ 1 }, std::multiplies<>());
}

estimate estimate_of(std::vector<double> values)
{
    std::sort(values.begin(), values.end());
    const std::size_t quarter = values.size() / 4;
    const double median = values.at(values.size() / 2);
    return { median, (values[values.size() - 1 - quarter] - values[quarter]) / median };
}

void row::add(const std::string& key, const std::string& value)
{
    add_member(key, json_string(value));
}

void row::add(const std::string& key, double value)
{
    std::ostringstream json;
    json << value;
    add_member(key, std::isfinite(value) ? json.str() : "null");
}

void row::add_count(const std::string& key, std::size_t count)
{
    add_member(key, std::to_string(count));
}

void row::add(const std::string& key, estimate value)
{
    add(key, value.median);
    add(key + "_spread", value.spread);
}

void row::add_rate(const std::string& key, std::size_t amount, estimate seconds)
{
    add(key,
        estimate{ static_cast<double>(amount) / seconds.median / 1e9, seconds.spread });
}

void row::add_member(const std::string& key, const std::string& json)
{
    d_members += (d_members.empty() ? "" : ", ") + json_string(key) + ": " + json;
}

} // namespace gr::gpufft::bench
