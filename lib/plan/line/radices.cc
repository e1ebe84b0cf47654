// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/line/radices.h"

#include "plan/factors.h"
#include "plan/keep_lowest.h"

#include <algorithm>
#include <cstdint>

namespace gr::gpufft::plan {

namespace {

/// Larger products were measured, and did not repay their registers.
constexpr int usual_max_radix = 36;

/// In the longest rows, each thread holds more elements than that whatever the radices.
int max_radix_for(const line_task& task)
{
    constexpr int usual_team = 512, most = 50;
    const bool is_long = task.length > usual_team * usual_max_radix;
    return task.is_plain_row() && is_long ? most : usual_max_radix;
}

/// Every falling list of 'passes' radices, none above 'most', whose product is 'length'.
/// Only a prime may exceed 'max_radix'.
void add_factorings(int length,
                    int passes,
                    int most,
                    int max_radix,
                    radix_list& chosen,
                    std::vector<radix_list>& found)
{
    if (passes == 0) {
        if (length == 1) {
            found.push_back(chosen);
        }
        return;
    }
    for (int radix = std::min(most, length); radix > 1; --radix) {
        if (length % radix == 0 && (radix <= max_radix || is_prime(radix))) {
            chosen.push_back(radix);
            add_factorings(length / radix, passes - 1, radix, max_radix, chosen, found);
            chosen.pop_back();
        }
    }
}

/// Shortest first, and of each length the 'most' with the lowest largest radix.
std::vector<radix_list>
factorings_of(int length, int max_radix, std::size_t most = SIZE_MAX)
{
    std::vector<radix_list> all;
    radix_list chosen;
    const int largest =
        std::max(max_radix, static_cast<int>(largest_prime_factor(length)));
    bool enough = false;
    for (int passes = 1; !enough; ++passes) {
        enough = !all.empty();
        std::vector<radix_list> found;
        add_factorings(length, passes, largest, max_radix, chosen, found);
        if (found.size() > most) {
            keep_lowest(found, most, [](const radix_list& each) { return each.front(); });
        }
        all.insert(all.end(), found.begin(), found.end());
    }
    return all;
}

std::vector<radix_list> shape_factorings(const line_task& task)
{
    constexpr std::size_t most_of_an_axis = 3;
    std::vector<radix_list> begun{ {} };
    std::size_t fewest = 0;
    for (int done = 1; done < task.length; done = task.span_at(done)) {
        auto ways =
            factorings_of(task.span_at(done) / done, usual_max_radix, most_of_an_axis);
        fewest += ways.front().size();
        // The first radix sets how long the runs are that a load takes.
        for (std::size_t i = ways.size(); done == 1 && i-- > 0;) {
            if (ways[i].front() != ways[i].back()) {
                ways.emplace_back(ways[i].rbegin(), ways[i].rend());
            }
        }
        std::vector<radix_list> longer;
        for (const radix_list& start : begun) {
            for (const radix_list& more : ways) {
                if (start.size() + more.size() <= fewest + 1) {
                    radix_list& both = longer.emplace_back(start);
                    both.insert(both.end(), more.begin(), more.end());
                }
            }
        }
        begun = std::move(longer);
    }
    return begun;
}

void add_each_pair_of_ends(const radix_list& factoring, std::vector<radix_list>& found)
{
    for (std::size_t first = 0; first < factoring.size(); ++first) {
        radix_list begun = factoring;
        std::swap(begun.front(), begun[first]);
        for (std::size_t last = 1; last < factoring.size(); ++last) {
            radix_list& order = found.emplace_back(begun);
            std::swap(order[last], order.back());
            std::sort(order.begin() + 1, order.end() - 1, std::greater<>());
        }
    }
}

} // namespace

std::vector<radix_list> factorings(const line_task& task)
{
    if (task.length == 1) {
        return { { 1 } };
    }
    if (task.only_radix != 0) {
        radix_list radices;
        for (int left = task.length; left > 1; left /= task.only_radix) {
            if (left % task.only_radix != 0) {
                return {};
            }
            radices.push_back(task.only_radix);
        }
        return { radices };
    }
    return task.is_shape() ? shape_factorings(task)
                           : factorings_of(task.length, max_radix_for(task));
}

/// Only the first and last radices touch memory, so the order of the rest is left alone.
std::vector<radix_list> orders(const line_task& task, const radix_list& factoring)
{
    if (task.is_shape()) {
        return { factoring };
    }
    std::vector<radix_list> found{ factoring, { factoring.rbegin(), factoring.rend() } };
    if (factoring.size() > 2) {
        found.push_back(factoring);
        std::swap(found.back()[1], found.back().back());
    }
    if (task.is_plain_row()) {
        add_each_pair_of_ends(factoring, found);
    }
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

} // namespace gr::gpufft::plan
