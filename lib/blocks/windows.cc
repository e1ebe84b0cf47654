// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/windows.h"

#include "blocks/arguments.h"
#include "device/parallel.h"
#include "plan/large_vector.h"
#include "plan/request/requests.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <numeric>
#include <string>

namespace gr::gpufft::arguments {
namespace {

/// The weights of 1, cos(x), cos(2x) and so on, with x from -pi at the window's start.
const std::vector<double>& cosine_weights(const std::string& name)
{
    static const std::map<std::string, std::vector<double>> known{
        { "blackman", { 0.42, 0.5, 0.08 } },
        { "blackmanharris", { 0.35875, 0.48829, 0.14128, 0.01168 } },
        { "flattop", { 0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368 } },
        { "hamming", { 0.54, 0.46 } },
        { "hann", { 0.5, 0.5 } },
        { "rect", { 1 } },
    };
    std::string lower = name;
    for (char& letter : lower) {
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    const auto found = known.find(lower);
    if (found == known.end()) {
        std::string names;
        for (const auto& entry : known) {
            names += ", '" + entry.first + "'";
        }
        refuse("window",
               "'" + name + "'",
               "a sequence of numbers, or one of" + names.substr(1));
    }
    return found->second;
}

std::vector<double> named_window(const std::string& name, std::size_t size)
{
    const std::vector<double>& weights = cosine_weights(name);
    if (size == 1 || weights.size() == 1) {
        return {};
    }
    auto values = plan::zeros<double>(size);
    const auto set_pair = [&](std::size_t n) {
        const double x =
            M_PI * (2 * static_cast<double>(n) / static_cast<double>(size) - 1);
        double sum = weights[0];
        for (std::size_t k = 1; k < weights.size(); ++k) {
            sum += weights[k] * std::cos(static_cast<double>(k) * x);
        }
        values[n] = values[(size - n) % size] = sum;
    };
    // A long window's cosines are most of a setter's time.
    constexpr std::size_t piece = 32768;
    const std::size_t half = size / 2 + 1;
    device::in_parallel(plan::divide_up(half, piece), [&](std::size_t index) {
        for (std::size_t n = index * piece; n < std::min(half, (index + 1) * piece);
             ++n) {
            set_pair(n);
        }
    });
    return values;
}

std::vector<double> finite_values(const std::vector<double>& given)
{
    auto values = plan::with_room_for<double>(given.size());
    // A piece is copied while it is still in the cache.
    constexpr std::size_t piece = 4096;
    for (std::size_t start = 0; start < given.size(); start += piece) {
        const double* const first = &given[start];
        const double* const end = first + std::min(piece, given.size() - start);
        const double* const bad =
            std::find_if(first, end, [](double value) { return !std::isfinite(value); });
        if (bad != end) {
            refuse("window[" + std::to_string(bad - given.data()) + "]",
                   text(*bad),
                   "finite");
        }
        values.insert(values.end(), first, end);
    }
    return values;
}

} // namespace

void check_window_length(std::size_t length, std::size_t size)
{
    if (length != 0 && length != size) {
        refuse("the length of window", text(length), text(size) + ", the size");
    }
}

std::vector<double> window_values(const window& given, std::size_t size)
{
    if (!given.name.empty()) {
        return named_window(given.name, size);
    }
    check_window_length(given.values.size(), size);
    return finite_values(given.values);
}

std::vector<double> folded_window_values(const window& given, std::size_t size)
{
    const std::size_t count = given.values.size();
    if (count % size != 0 || count > plan::max_points) {
        refuse("the length of window",
               text(count),
               "a multiple of the size, " + text(size) + ", up to " +
                   text(plan::max_points));
    }
    std::vector<double> values = window_values(given, std::max(count, size));
    if (values.empty()) {
        values.assign(size, 1);
    }
    return values;
}

double energy(const std::vector<double>& taper)
{
    return std::inner_product(taper.begin(), taper.end(), taper.begin(), 0.0);
}

std::vector<double> normalised(const std::vector<double>& taper, double divisor)
{
    if (!std::isnormal(divisor)) {
        arguments::refuse("the gain of window", text(divisor), "finite and above 0");
    }
    const double factor = 1 / std::sqrt(divisor);
    auto scaled = plan::with_room_for<double>(taper.size());
    for (const double value : taper) {
        scaled.push_back(value * factor);
    }
    return scaled;
}

} // namespace gr::gpufft::arguments
