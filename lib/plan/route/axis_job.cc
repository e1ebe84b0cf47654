// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/route/axis_job.h"

#include "plan/factors.h"

#include <algorithm>

namespace gr::gpufft::plan {

namespace {

using factor_list = std::vector<std::size_t>;

/// The cost model tells no difference beyond these, and equal tasks share a search.
int columns_among(std::size_t neighbours)
{
    constexpr std::size_t many = 1024;
    return neighbours == 1 ? 0
                           : static_cast<int>(neighbours < many ? neighbours
                                                                : many + neighbours % 16);
}

line_access at_end(const sequence_end& end, std::size_t length, std::size_t neighbours)
{
    return { end.sample_bytes,
             static_cast<int>(divide_up(16 * end.samples, length)),
             columns_among(neighbours) };
}

/// The tasks of a route's kernels, before the ends and the method are considered.
std::vector<line_task>
bare_tasks(const axis_job& job, const factor_list& split, bool goes_back)
{
    std::vector<line_task> tasks;
    for (auto factor = split.begin(); factor != split.end(); ++factor) {
        line_task task;
        task.length = static_cast<int>(std::min<std::size_t>(*factor, 1 << 30));
        task.is_double = job.is_double;
        task.only_radix = only_radix_of(job.algorithm);
        task.accumulators = job.accumulators;
        task.look_ups = factor + 1 == split.end() ? 0 : 2;
        task.in = task.out = {
            task.element_bytes(),
            16,
            columns_among(job.inner * product(split, factor + 1 - split.begin()))
        };
        tasks.push_back(task);
    }
    for (std::size_t i = split.size() - 1; goes_back && i-- > 0;) {
        tasks.push_back(tasks[i]);
    }
    return tasks;
}

/// The last pass takes all the faster axes, and what is left of the slowest.
void fit_to_shape(const axis_job& job, std::vector<line_task>& tasks)
{
    line_task& last = tasks.back();
    last.spans = job.spans;
    if (tasks.size() == 1) {
        return;
    }
    last.out.columns = 0;
    if (last.length == last.spans.back()) {
        last.spans.pop_back();
        tasks.front().look_ups = job.look_ups;
    } else {
        last.out.run = last.spans.back();
    }
}

} // namespace

int only_radix_of(algorithm wanted)
{
    return wanted == algorithm::radix2 ? 2 : wanted == algorithm::radix4 ? 4 : 0;
}

std::vector<line_task> tasks_of(const axis_job& job, method how, const factor_list& split)
{
    const bool convolves = how != method::mixed_radix;
    const std::size_t length = product(split);
    auto tasks = bare_tasks(job, split, convolves);
    line_task& first = tasks.front();
    line_task& rows = tasks[split.size() - 1];
    line_task& last = tasks.back();

    first.in = at_end(job.in, length, job.inner * length / split.front());
    last.out = at_end(
        job.out, length, job.inner * length / (convolves ? split.front() : split.back()));
    first.in.is_real = job.truncated && split.size() == 1 && !convolves;
    last.out.is_real = job.hermitian && split.size() == 1 && !convolves;
    first.tangled = job.tangled;
    first.look_ups += job.look_ups;
    if (convolves) {
        rows.transforms = how == method::convolving ? 3 : 2;
        rows.look_ups += how == method::bluestein && split.size() == 1 ? 2 : 1;
    }
    if (split.size() == 1 && job.inner == 1 && !job.hops) {
        first.in.staged = first.out.staged = how == method::rader ? staging::required
                                             : convolves          ? staging::never
                                                                  : staging::allowed;
    }
    rows.permuted = how == method::rader && split.size() == 1;
    if (job.untangled && (split.size() == 1 || !convolves)) {
        last.out.staged = staging::required;
        last.mirrored = split.size() > 1;
        last.look_ups += 1;
    }
    if (!job.spans.empty()) {
        fit_to_shape(job, tasks);
    }
    return tasks;
}

line_task by_bluestein(line_task task, std::size_t padded)
{
    for (line_access* side : { &task.in, &task.out }) {
        const std::size_t moved = std::size_t{ 1 } * side->sixteenths * task.length;
        side->sixteenths = static_cast<int>(divide_up(moved, padded));
    }
    task.length = static_cast<int>(padded);
    task.transforms = 2;
    task.look_ups = task.look_ups / 2 + 2; // The padding needs none of the earlier ones.
    return task;
}

} // namespace gr::gpufft::plan
