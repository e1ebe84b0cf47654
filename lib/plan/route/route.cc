// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/route/route.h"

#include "plan/factors.h"
#include "plan/keep_lowest.h"
#include "plan/request/algorithms.h"
#include "plan/route/cluster.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gr::gpufft::plan {

namespace {

using factor_list = std::vector<std::size_t>;

constexpr std::size_t paddings_tried = 8;
constexpr std::size_t split_paddings_tried = 3;
constexpr std::size_t shortest_split = 1024; // Anything shorter fits a block.
/// Up to here, a convolution in one block is faster than any two passes.
constexpr std::size_t shortest_rough_split = 2048;
constexpr std::size_t shortest_triple_split = 1 << 18;
/// Measured at 2^24 points: the time of three passes over what the model expects.
constexpr double three_pass_cost = 1.08;

/// The product of the length's large primes, which are those above max_prime_radix.
std::size_t rough_part(std::size_t length)
{
    std::size_t part = 1;
    for (const std::size_t prime : prime_factors(length)) {
        part *= prime > max_prime_radix ? prime : 1;
    }
    return part;
}

/// Lowest for even lines, rows that stay aligned, and large primes in few of the passes.
double demerit_of(const factor_list& split, std::size_t rough)
{
    constexpr double for_a_large_prime = 8;
    double demerit = split.back() % 4 == 0 ? 1 : 2;
    factor_list lines;
    for (const std::size_t factor : split) {
        // Its line is padded, or its butterfly needs about as many registers.
        const bool is_rough = std::gcd(factor, rough) != 1;
        lines.push_back(is_rough ? 2 * factor : factor);
        demerit *= is_rough ? for_a_large_prime : 1;
    }
    const auto [least, most] = std::minmax_element(lines.begin(), lines.end());
    return static_cast<double>(*most) / static_cast<double>(*least) * demerit *
           (lines.back() == *most ? 1 : 2);
}

/// The most promising ways to write the length as two or three factors.
std::vector<factor_list>
splits(std::size_t length, int parts, int only_radix, std::size_t count)
{
    auto factors = divisors(length);
    const auto unusable = [&](std::size_t factor) {
        return factor == 1 || factor == length ||
               (only_radix == 4 && prime_factors(factor).size() % 2 != 0);
    };
    factors.erase(std::remove_if(factors.begin(), factors.end(), unusable),
                  factors.end());

    std::vector<factor_list> found;
    for (const std::size_t first : factors) {
        const std::size_t rest = length / first;
        if (parts == 2) {
            found.push_back({ first, rest });
        }
        for (const std::size_t second : factors) {
            if (parts == 3 && second < rest && rest % second == 0) {
                found.push_back({ first, second, rest / second });
            }
        }
    }
    keep_lowest(found, count, [rough = rough_part(length)](const factor_list& split) {
        return demerit_of(split, rough);
    });
    return found;
}

/// The most even ways to give some of a shape's slowest axis a pass of its own. The other
/// pass stores the faster axes as runs, which must be long.
std::vector<factor_list> shape_splits(const axis_job& job, std::size_t count)
{
    constexpr std::size_t shortest_run = 16;
    std::vector<factor_list> found;
    const std::size_t slowest = job.length / job.run();
    for (const std::size_t first : divisors(slowest)) {
        if (job.inner == 1 && job.run() >= shortest_run && first != 1) {
            found.push_back({ first, job.length / first });
        }
    }
    // Rows are best several times longer than columns, which need a wide tile.
    keep_lowest(found, count, [](const factor_list& split) {
        return std::abs(std::log(8.0 * static_cast<double>(split.front()) /
                                 static_cast<double>(split.back())));
    });
    return found;
}

/// A few padded lengths that are short and have cheap factors, and the power of two.
factor_list padded_lengths(std::size_t least)
{
    std::size_t power_of_two = 1;
    while (power_of_two < least) {
        power_of_two *= 2;
    }
    auto lengths = smooth_numbers(least, std::min(power_of_two - 1, least + least / 3));
    keep_lowest(lengths, paddings_tried, [](std::size_t length) {
        double roughness = 1;
        for (const std::size_t prime : prime_factors(length)) {
            roughness += 0.012 * static_cast<double>(prime - 2);
        }
        return static_cast<double>(length) * roughness;
    });
    lengths.push_back(power_of_two);
    return lengths;
}

/// Splits take long to search, and memory bounds them: the best few lengths will do.
factor_list likeliest_of(factor_list paddings)
{
    const bool is_power_near = paddings.back() < paddings.front() / 5 * 6;
    if (paddings.size() > split_paddings_tried) {
        paddings.erase(paddings.begin() + split_paddings_tried,
                       paddings.end() - (is_power_near ? 1 : 0));
    }
    return paddings;
}

/// Staging a real transform's bins needs room for them all.
std::size_t least_for_bluestein(std::size_t size) { return std::max(2 * size - 2, size); }

double cycles_per_line(const line_choice& pass) { return pass.cycles * pass.task.length; }

route direct_route(const axis_job& job)
{
    constexpr int threads = 256;
    line_choice choice{ tasks_of(job, method::mixed_radix, { job.length }).front(), {} };
    choice.plan.radices = { 1 };
    choice.plan.team = std::min(static_cast<int>(job.length), threads);
    choice.plan.lines = threads / choice.plan.team;
    return { method::direct, job.length, { job.length }, { choice } };
}

} // namespace

void keep_cheaper(std::optional<route>& best, std::optional<route> other)
{
    if (other && (!best || other->cycles < best->cycles)) {
        best = std::move(other);
    }
}

std::optional<line_choice> route_planner::pass_for(const line_task& task)
{
    std::optional<line_choice> best = d_lines.choose(task);
    if (rough_part(task.length) == 1) {
        return best;
    }
    for (const std::size_t length :
         likeliest_of(padded_lengths(least_for_bluestein(task.length)))) {
        const auto& other = d_lines.choose(by_bluestein(task, length));
        if (other && (!best || cycles_per_line(*other) < cycles_per_line(*best))) {
            best = other;
        }
    }
    return best;
}

std::optional<route>
route_planner::with_split(const axis_job& job, method how, const factor_list& split)
{
    route found{ how, product(split), split, {} };
    // A shape gains nothing by it over its axes apart.
    const bool may_pad = split.size() > 1 && job.spans.empty();
    for (const line_task& task : tasks_of(job, how, split)) {
        const auto choice = may_pad ? pass_for(task) : d_lines.choose(task);
        if (!choice) {
            return std::nullopt;
        }
        found.passes.push_back(*choice);
        found.cycles +=
            cycles_per_line(*choice) * static_cast<double>(found.length) / task.length;
    }
    if (split.size() > 2) {
        found.cycles *= three_pass_cost;
    }
    if (how == method::rader) {
        // Its bank conflicts depend on the prime, and the best-looking plan tends to
        // disappoint. Without shared memory, each permuted sample costs a whole sector.
        const bool scattered = (split.size() > 1 || job.inner > 1) && job.inner < 4;
        found.cycles *= scattered ? 2 : 1.15;
    }
    return found;
}

std::optional<route>
route_planner::exact(const axis_job& job, method how, std::size_t length)
{
    return rough_part(length) == 1 ? factored(job, how, length) : std::nullopt;
}

std::optional<route> route_planner::with_large_primes(const axis_job& job)
{
    return job.length <= shortest_rough_split
               ? with_split(job, method::mixed_radix, { job.length })
               : factored(job, method::mixed_radix, job.length);
}

std::optional<route>
route_planner::factored(const axis_job& job, method how, std::size_t length)
{
    auto best = with_split(job, how, { length });
    const bool settled = best && job.inner == 1;
    if (settled || job.accumulators != 0 || (best && length < shortest_split)) {
        return best;
    }
    if (how == method::mixed_radix && rough_part(length) == 1) {
        keep_cheaper(best, cluster_route(d_lines, job));
    }
    if (!job.spans.empty()) {
        for (const auto& split : shape_splits(job, d_splits_tried / 2)) {
            keep_cheaper(best, with_split(job, how, split));
        }
        return best;
    }
    for (const int parts : { 2, 3 }) {
        if (parts == 2 || !best || length >= shortest_triple_split) {
            for (const auto& split :
                 splits(length, parts, only_radix_of(job.algorithm), d_splits_tried)) {
                keep_cheaper(best, with_split(job, how, split));
            }
        }
    }
    return best;
}

std::optional<route>
route_planner::padded(const axis_job& job, method how, std::size_t least)
{
    const factor_list lengths = padded_lengths(least);
    std::optional<route> best;
    for (const std::size_t length : lengths) {
        keep_cheaper(best, with_split(job, how, { length }));
    }
    if (best && job.inner == 1) {
        return best;
    }
    for (const std::size_t length : likeliest_of(lengths)) {
        keep_cheaper(best, exact(job, how, length));
    }
    return best;
}

std::optional<route> route_planner::transform(const axis_job& job)
{
    const std::size_t n = job.length;
    if (!job.spans.empty()) {
        return factored(job, method::mixed_radix, n);
    }
    if (job.zoom_points != 0) {
        return padded(job, method::bluestein, n + job.zoom_points - 1);
    }
    const std::size_t bluestein_least = least_for_bluestein(n);
    switch (job.algorithm) {
    case algorithm::direct:
        return direct_route(job);
    case algorithm::bluestein:
        return padded(job, method::bluestein, bluestein_least);
    case algorithm::rader:
        if (auto unpadded = exact(job, method::rader, n - 1)) {
            return unpadded;
        }
        return padded(job, method::rader, 2 * n - 3);
    default:
        break;
    }
    auto best = exact(job, method::mixed_radix, n);
    if (!best) {
        best = padded(job, method::bluestein, bluestein_least);
        if (is_prime(n) && job.accumulators == 0) {
            keep_cheaper(best, exact(job, method::rader, n - 1));
        }
        keep_cheaper(best, with_large_primes(job));
    }
    return best;
}

} // namespace gr::gpufft::plan
