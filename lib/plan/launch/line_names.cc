// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/launch/line_names.h"

#include "plan/launch/tables.h"
#include "plan/line/shared_layout.h"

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

stage core(const line_task& task,
           const std::string& tile,
           const std::vector<int>& radices,
           const std::vector<int>& paddings,
           const region_ptr& twiddles)
{
    std::string parts = tile;
    int done = 1;
    for (std::size_t i = 0; i < radices.size(); done *= radices[i++]) {
        const int span = task.span_at(done) == task.length ? 0 : task.span_at(done);
        const stage pass =
            task.is_shape()
                ? nest("pass", radices[i], paddings[i], span, task.inner_at(done))
                : nest("pass", radices[i], paddings[i]);
        parts += ", " + pass.type;
    }
    return nest("stockham", parts).owning({ twiddles });
}

} // namespace

line_names::line_names(const line_choice& choice) : choice(choice)
{
    const line_task& task = choice.task;
    const line_plan& plan = choice.plan;
    const shared_layout layout = lay_out_shared(task, plan);
    tile = nest("tile",
                real_name(task.is_double),
                plan.lines,
                plan.team,
                layout.pitch,
                direction(task.in),
                direction(task.out))
               .type;
    staged = nest("from_shared", tile, task.span_at(1), layout.staged);
    const auto twiddles_for = [&](const std::vector<int>& radices) {
        return table_maker(task.is_double).pass_twiddles(task, radices);
    };
    const region_ptr twiddles = twiddles_for(plan.radices);
    forward = core(task, tile, plan.radices, layout.forward, twiddles);
    if (task.transforms > 1) {
        const std::vector<int> back = reversed(plan.radices);
        backward = core(task,
                        tile,
                        back,
                        layout.backward,
                        back == plan.radices ? twiddles : twiddles_for(back));
    }
    shared_bytes = std::size_t{ 1 } * layout.pitch * plan.lines * task.element_bytes();
}

launch line_names::launch_of(const char* header, const stage& kernel) const
{
    launch made(
        header, kernel, choice.plan.threads(), choice.plan.resident_blocks, shared_bytes);
    made.choice = choice;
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
