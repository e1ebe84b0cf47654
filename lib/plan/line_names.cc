// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/line_names.h"

#include "plan/shared_layout.h"
#include "plan/type_name.h"

namespace gr::gpufft::plan {

namespace {

const char* direction(const line_access& access)
{
    return access.columns == 0 ? "along::rows" : "along::columns";
}

std::vector<int> reversed(const std::vector<int>& radices)
{
    return { radices.rbegin(), radices.rend() };
}

std::string core_name(const std::string& tile,
                      const std::vector<int>& radices,
                      const std::vector<int>& paddings)
{
    std::string arguments = tile;
    for (std::size_t i = 0; i < radices.size(); ++i) {
        arguments += ", " + instance("pass", radices[i], paddings[i]);
    }
    return instance("stockham", arguments);
}

} // namespace

line_names::line_names(const line_choice& choice) : choice(choice)
{
    const line_task& task = choice.task;
    const line_plan& plan = choice.plan;
    const shared_layout layout = lay_out_shared(task, plan);
    tile = instance("tile",
                    real_name(task.is_double),
                    plan.lines,
                    plan.team,
                    layout.pitch,
                    direction(task.in),
                    direction(task.out));
    forward = core_name(tile, plan.radices, layout.forward);
    if (task.transforms > 1) {
        backward = core_name(tile, reversed(plan.radices), layout.backward);
    }
    shared_bytes = std::size_t{ 1 } * layout.pitch * plan.lines * task.element_bytes();
}

step line_names::make_step(const char* header, const std::string& kernel_type) const
{
    const line_plan& plan = choice.plan;
    step made;
    made.kernel = {
        header, kernel_type, plan.threads(), plan.resident_blocks, shared_bytes
    };
    made.lines_per_block = choice.task.mirrored ? plan.lines / 2 : plan.lines;
    made.choice = choice;
    if (plan.radices.size() > 1) {
        const table_maker tables(choice.task.is_double);
        const table twiddles = tables.pass_twiddles(plan.radices);
        made.tables[kernels::forward_twiddles] = twiddles;
        if (!backward.empty()) {
            const std::vector<int> back = reversed(plan.radices);
            made.tables[kernels::backward_twiddles] =
                back == plan.radices ? twiddles : tables.pass_twiddles(back);
        }
    }
    return made;
}

std::string describe(const line_plan& plan)
{
    std::string radices;
    for (const int radix : plan.radices) {
        radices += (radices.empty() ? "" : "x") + std::to_string(radix);
    }
    return "radices " + radices + " on " + std::to_string(plan.lines) + "x" +
           std::to_string(plan.team) + " threads";
}

} // namespace gr::gpufft::plan
