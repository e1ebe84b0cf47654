// SPDX-License-Identifier: GPL-3.0-or-later
#include "engine/gpu/gpu_averager.h"

#include "engine/gpu/loaded_program.h"
#include "engine/gpu/upload.h"
#include "plan/factors.h"
#include "plan/formats.h"
#include "plan/planner.h"

#include <algorithm>

namespace gr::gpufft::engine {

namespace {

/// The most group rows of one detector that a launch may leave.
constexpr std::size_t rows_budget = std::size_t{ 128 } << 20;

class gpu_averager : public spectrum_averager
{
public:
    gpu_averager(device::device& gpu,
                 device::stream& stream,
                 const plan::cost_model& model,
                 const plan::spectrum_request& request)
        : d_gpu(gpu), d_stream(stream), d_request(request), d_rows(gpu, stream)
    {
        load_kernels(model);
        d_state = gpu.allocate(state_rows() * d_plan.bins * sizeof(double));
        d_rows.at_least(row_bytes() * rows_per_group());
        upload_window();
    }

    void add(const batch& work, std::size_t hop) override
    {
        const std::size_t sample_bytes = plan::traits(d_request.input).bytes;
        const std::size_t spectrum_bytes =
            d_plan.bins * plan::traits(plan::real_format(d_request.precision)).bytes;
        const std::size_t most = std::clamp<std::size_t>(
            rows_budget / row_bytes() * group_frames(), 1, d_groups->frames_at_once());
        batch slice = work;
        for (std::size_t left = work.frames; left > 0; left -= slice.frames) {
            slice.frames = std::min(left, most);
            const std::size_t finished = launch(slice, hop);
            slice = advanced(
                slice, slice.frames * hop * sample_bytes, finished * spectrum_bytes);
        }
    }

    void reset() override
    {
        d_position = 0;
        d_smoothing = false;
    }

    void set_window(const std::vector<double>& window) override
    {
        d_stream.synchronize();
        d_request.window = window;
        upload_window();
    }

    void set_average(std::size_t average) override
    {
        d_request.average = average;
        d_position = 0;
    }

    void set_alpha(double alpha) override { d_request.alpha = alpha; }

    std::string plan() const override { return d_plan.groups.description; }

private:
    void load_kernels(const plan::cost_model& model)
    {
        plan::route_planner routes(model);
        d_plan = plan::plan_spectrum(routes, d_request);
        std::vector<device::kernel_spec> specs{ d_plan.averages };
        for (const plan::step& step : d_plan.groups.steps) {
            specs.push_back(step.kernel);
        }
        const auto compiled_together = d_gpu.load(specs);
        d_averages = compiled_together.front();
        d_groups = std::make_unique<loaded_program>(d_gpu, d_stream, d_plan.groups);
        d_plan.groups.steps.clear();
    }

    void upload_window()
    {
        std::vector<double> weights = d_request.window;
        for (double& weight : weights) {
            weight *= d_plan.window_scale;
        }
        const auto bytes =
            plan::table_maker(d_plan.is_double).window(std::move(weights))->make();
        d_window = upload_table(d_gpu, bytes.data(), bytes.size());
    }

    std::size_t folds() const { return d_request.window.size() / d_request.size; }
    std::size_t row_bytes() const { return d_plan.bins * (d_plan.is_double ? 8 : 4); }

    std::size_t group_frames() const
    {
        return std::min(d_plan.group_frames, d_request.average);
    }

    /// A lone frame's power serves every detector.
    std::size_t rows_per_group() const
    {
        return d_plan.fused ? d_request.detectors.size() : 1;
    }

    /// A cut group and two cut averages for each detector, and two smoothed means. A
    /// kernel reads one of each two and writes the other, as its threads have no order.
    std::size_t state_rows() const { return 3 * d_request.detectors.size() + 2; }

    double* state_row(std::size_t row) const
    {
        return static_cast<double*>(d_state->data()) + row * d_plan.bins;
    }

    static int row_of(detector kind) { return static_cast<int>(kind); }

    /// Gives the number of averages that the slice finishes.
    std::size_t launch(const batch& slice, std::size_t hop)
    {
        const std::size_t average = d_request.average;
        const std::size_t end = d_position + slice.frames;
        const std::size_t per_average = plan::divide_up(average, group_frames());
        const std::size_t first_group = d_position / group_frames();
        const std::size_t groups = end / average * per_average +
                                   plan::divide_up(end % average, group_frames()) -
                                   first_group;
        kernels::averaging_run run{ static_cast<long long>(d_position),
                                    static_cast<long long>(end),
                                    static_cast<long long>(average),
                                    static_cast<long long>(per_average),
                                    static_cast<long long>(first_group),
                                    static_cast<int>(group_frames()),
                                    {},
                                    {} };
        char* rows = d_rows.at_least(groups * row_bytes() * rows_per_group());
        for (std::size_t port = 0; port < d_request.detectors.size(); ++port) {
            const int row = row_of(d_request.detectors[port]);
            run.groups[row] = rows + port % rows_per_group() * groups * row_bytes();
            run.carried_group[row] = state_row(2 + 3 * port);
        }
        launch_groups({ slice.inputs, { rows }, groups }, hop, run);
        launch_averages(slice, run);
        d_position = end % average;
        return end / average;
    }

    void
    launch_groups(const batch& groups, std::size_t hop, const kernels::averaging_run& run)
    {
        kernels::transform_arguments common{};
        common.hop = static_cast<long long>(hop);
        common.folds = static_cast<int>(folds());
        common.tables[kernels::window_weights] = d_window->data();
        if (d_plan.fused) {
            const kernels::group_arguments given{ d_groups->arguments(0, groups, common),
                                                  run };
            d_groups->launch_step(0, groups.frames, &given, sizeof given);
        } else {
            d_groups->launch(groups, common);
        }
    }

    void launch_averages(const batch& slice, const kernels::averaging_run& run)
    {
        kernels::average_arguments given{};
        given.run = run;
        for (std::size_t port = 0; port < d_request.detectors.size(); ++port) {
            const int row = row_of(d_request.detectors[port]);
            given.carried_in[row] = state_row(3 + 3 * port + d_carried_turn);
            given.carried_out[row] = state_row(4 + 3 * port - d_carried_turn);
            given.outputs[row] = slice.outputs.at(port);
        }
        given.smoothed_in = d_smoothing ? state_row(d_smoothed_turn) : nullptr;
        given.smoothed_out = state_row(1 - d_smoothed_turn);
        given.alpha = d_request.alpha;
        given.averages = (run.end_frame + run.average - 1) / run.average;
        given.finished = run.end_frame / run.average;
        given.per_frame = 1 / static_cast<double>(run.average);
        given.lanes = d_request.alpha == 1 ? static_cast<int>(given.averages) : 1;
        given.shift = d_request.shift && !d_request.one_sided
                          ? static_cast<int>(d_plan.bins / 2)
                          : 0;
        given.doubled_below =
            d_request.one_sided ? static_cast<int>(d_request.size + 1) / 2 : 0;
        given.db = d_request.db ? 1 : 0;
        given.smooth_from_zero = d_request.smooth_from_zero ? 1 : 0;
        const std::size_t per_lane =
            plan::divide_up(d_plan.bins, kernels::bins_per_thread);
        d_stream.launch(*d_averages,
                        plan::divide_up(per_lane * given.lanes, d_plan.averages.threads),
                        &given,
                        sizeof given);

        d_carried_turn = 1 - d_carried_turn;
        if (given.finished > 0) {
            d_smoothed_turn = 1 - d_smoothed_turn;
            d_smoothing = true;
        }
    }

    device::device& d_gpu;
    device::stream& d_stream;
    plan::spectrum_request d_request;
    plan::spectrum_program d_plan;
    std::unique_ptr<loaded_program> d_groups;
    std::shared_ptr<const device::kernel> d_averages;
    std::unique_ptr<device::memory> d_window;
    std::unique_ptr<device::memory> d_state;
    growing_memory d_rows;
    std::size_t d_position = 0; ///< Frames in the unfinished average.
    std::size_t d_carried_turn = 0;
    std::size_t d_smoothed_turn = 0;
    bool d_smoothing = false;
};

} // namespace

std::unique_ptr<spectrum_averager>
make_gpu_averager(device::device& gpu,
                  device::stream& stream,
                  const plan::cost_model& model,
                  const plan::spectrum_request& request)
{
    return std::make_unique<gpu_averager>(gpu, stream, model, request);
}

} // namespace gr::gpufft::engine
