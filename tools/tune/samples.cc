// SPDX-License-Identifier: GPL-3.0-or-later
#include "samples.h"

#include <istream>
#include <sstream>
#include <stdexcept>

namespace gr::gpufft::tune {

namespace {

/// Every whole-number field but the radices, in the order of the file.
template <class Visit>
void for_each_field(sample& timed, const Visit& visit)
{
    plan::line_task& task = timed.choice.task;
    plan::line_plan& plan = timed.choice.plan;
    const auto all = [&](auto&... fields) { (visit(fields), ...); };
    all(task.length, task.is_double, task.transforms, task.only_radix);
    all(task.look_ups, task.accumulators, task.permuted, task.mirrored, task.tangled);
    for (plan::line_access* side : { &task.in, &task.out }) {
        all(side->sample_bytes,
            side->sixteenths,
            side->columns,
            side->staged,
            side->is_real);
    }
    all(plan.team, plan.lines, plan.resident_blocks, plan.staged_in, plan.staged_out);
    all(timed.registers, timed.spilled_bytes);
}

} // namespace

std::ostream& operator<<(std::ostream& out, sample timed)
{
    out << timed.job << ' ' << timed.choice.cycles;
    for_each_field(timed, [&](auto field) { out << ' ' << static_cast<int>(field); });
    for (const int radix : timed.choice.plan.radices) {
        out << ' ' << radix;
    }
    return out << '\n';
}

std::vector<sample> read_samples(std::istream& in)
{
    std::vector<sample> samples;
    for (std::string line; std::getline(in, line);) {
        std::istringstream words(line);
        sample& timed = samples.emplace_back();
        words >> timed.job >> timed.choice.cycles;
        for_each_field(timed, [&](auto& field) {
            int value = 0;
            words >> value;
            field = static_cast<std::decay_t<decltype(field)>>(value);
        });
        for (int radix = 0; words >> radix;) {
            timed.choice.plan.radices.push_back(radix);
        }
        if (timed.choice.plan.radices.empty()) {
            throw std::runtime_error("not a sample: " + line);
        }
    }
    return samples;
}

} // namespace gr::gpufft::tune
