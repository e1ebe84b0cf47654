// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/route/axis_groups.h"

#include "plan/factors.h"

#include <limits>

namespace gr::gpufft::plan {

namespace {

/// The ways to factor a shape grow quickly with its axes.
constexpr std::size_t most_axes_together = 4;

struct grouping {
    std::vector<std::size_t> counts;
    double cycles = std::numeric_limits<double>::infinity(); ///< For each element.
};

} // namespace

std::vector<int> spans_of(const std::vector<std::size_t>& lengths)
{
    std::vector<int> spans;
    std::size_t span = 1;
    for (const std::size_t length : lengths) {
        span *= length;
        if (length > 1 && span < product(lengths)) {
            spans.push_back(static_cast<int>(span));
        }
    }
    return spans;
}

std::vector<std::size_t> cheapest_groups(route_planner& routes,
                                         const std::vector<std::size_t>& lengths,
                                         const axis_job& model)
{
    if (lengths.size() == 1) {
        return { 1 };
    }
    std::vector<grouping> best(lengths.size() + 1); // For so many of the axes.
    best.front().cycles = 0;
    for (std::size_t first = 0; first < lengths.size(); ++first) {
        axis_job job = model;
        job.inner *= product(lengths, 0, first);
        std::vector<std::size_t> together;
        for (std::size_t next = first;
             next < lengths.size() && together.size() < most_axes_together;
             ++next) {
            together.push_back(lengths[next]);
            job.length = product(together);
            job.spans = spans_of(together);
            job.in = job.out = { job.is_double ? 16 : 8, job.length };
            const auto way = routes.transform(job);
            if (!way && !job.spans.empty()) {
                continue;
            }
            grouping longer = best[first];
            longer.counts.push_back(together.size());
            longer.cycles += way.value().cycles / static_cast<double>(job.length);
            if (longer.cycles < best[next + 1].cycles) {
                best[next + 1] = longer;
            }
        }
    }
    return best.back().counts;
}

} // namespace gr::gpufft::plan
