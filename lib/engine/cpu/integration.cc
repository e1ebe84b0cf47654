// SPDX-License-Identifier: GPL-3.0-or-later
#include "engine/cpu/buffer.h"
#include "engine/cpu/loops.h"
#include "engine/cpu/processors.h"
#include "engine/cpu/samples.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gr::gpufft::engine::cpu {

namespace {

/// Sample is double, or a complex one.
template <typename Sample>
class integration_processor : public processor
{
public:
    explicit integration_processor(const plan::integration_request& request)
        : d_request(request),
          d_cuts(request.framing()),
          d_frame(request.size),
          d_totals(request.size)
    {}

    void run(const chunk& work) override
    {
        std::size_t finished = 0;
        for (std::size_t frame = 0; frame < work.frames; ++frame) {
            const void* in = frame_at(work.inputs[0], frame, d_cuts.inputs[0].bytes());
            samples<Sample>::load(d_request.input,
                                  in,
                                  d_request.size,
                                  (d_added == 0 ? d_totals : d_frame).data());
            if (d_added != 0) {
                add_frame();
            }
            if (++d_added == d_request.count) {
                emit(frame_at(work.outputs[0], finished++, d_cuts.outputs[0].bytes()));
            }
        }
    }

    void reset() override { d_added = 0; }

    update prepare(const std::string& name, const plan::settings& all) override
    {
        return [this, count = all.whole(name)] {
            if (std::exchange(d_request.count, count) != count) {
                d_added = 0;
            }
        };
    }

    std::string plan() const override { return "elementwise, in f64"; }

private:
    /// A NaN on either side wins.
    void add_frame()
    {
        const auto each = [&](auto rule) {
            double* const totals = as_numbers(d_totals.data());
            std::transform(totals,
                           totals + d_request.numbers(),
                           as_numbers(d_frame.data()),
                           totals,
                           rule);
        };
        if (d_request.op == integrate_op::max) {
            each([](double total, double x) {
                return x > total || std::isnan(x) ? x : total;
            });
        } else if (d_request.op == integrate_op::min) {
            each([](double total, double x) {
                return x < total || std::isnan(x) ? x : total;
            });
        } else {
            each(std::plus<>());
        }
    }

    void emit(void* out)
    {
        double* const totals = as_numbers(d_totals.data());
        if (d_request.op == integrate_op::mean) {
            scale_by(
                1 / static_cast<double>(d_added), totals, d_request.numbers(), totals);
        }
        samples<double>::store(
            totals, d_request.numbers(), plan::real_format(d_request.precision()), out);
        d_added = 0;
    }

    plan::integration_request d_request;
    plan::framing d_cuts;
    buffer<Sample> d_frame;
    buffer<Sample> d_totals;
    std::size_t d_added = 0;
};

} // namespace

std::unique_ptr<processor> make_processor(const plan::integration_request& request)
{
    if (plan::traits(request.input).is_complex) {
        return std::make_unique<integration_processor<std::complex<double>>>(request);
    }
    return std::make_unique<integration_processor<double>>(request);
}

} // namespace gr::gpufft::engine::cpu
