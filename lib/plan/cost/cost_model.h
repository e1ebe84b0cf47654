// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device/limits.h"
#include "plan/cost/line_plan.h"
#include "plan/cost/tuning.h"

#include <vector>

namespace gr::gpufft::plan {

/// Predicts a kernel's time. The work for memory, arithmetic and the load/store unit is
/// counted, and the three overlap the better the more blocks are resident.
class cost_model
{
public:
    /// With the tuning that is built in.
    explicit cost_model(const device::limits& limits);
    cost_model(device::limits limits, plan::tuning tuning);
    virtual ~cost_model() = default;

    /// Of one processor, per element of a line.
    virtual double cycles(const line_task& task, const line_plan& plan) const;

    /// The plan that was measured to be fastest for such tasks, if there is one.
    const line_plan* fastest_known(const line_task& task) const;

    const device::limits& limits() const { return d_limits; }
    const plan::tuning& tuning() const { return d_tuning; }

private:
    device::limits d_limits;
    plan::tuning d_tuning;
};

} // namespace gr::gpufft::plan
