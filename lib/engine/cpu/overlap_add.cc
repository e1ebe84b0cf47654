// SPDX-License-Identifier: GPL-3.0-or-later
#include "engine/cpu/buffer.h"
#include "engine/cpu/loops.h"
#include "engine/cpu/processors.h"
#include "engine/cpu/samples.h"

#include <algorithm>
#include <vector>

namespace gr::gpufft::engine::cpu {

namespace {

/// A complex sample is two numbers here. They are added in double, in the frames' order.
template <typename Real>
class overlap_add_processor : public processor
{
public:
    explicit overlap_add_processor(const plan::overlap_add_request& request)
        : d_back(make_processor(request.transform())),
          d_cuts(request.framing()),
          d_format(plan::real_format(request.precision)),
          d_parts(request.real ? 1 : 2),
          d_finished(d_parts * request.hop),
          d_weights(request.weights),
          d_frame(d_parts * request.size),
          d_sums(d_parts * request.size)
    {}

    void run(const chunk& work) override
    {
        chunk one{ { nullptr }, { d_frame.data() }, 1 };
        double* const sums = d_sums.data();
        for (std::size_t frame = 0; frame < work.frames; ++frame) {
            one.inputs[0] = frame_at(work.inputs[0], frame, d_cuts.inputs[0].bytes());
            d_back->run(one);
            const double* const weights = d_weights.all().data();
            for (std::size_t i = 0; i < d_sums.size(); ++i) {
                sums[i] += weights[i >> (d_parts - 1)] * d_frame.data()[i];
            }
            samples<double>::store(
                sums,
                d_finished,
                d_format,
                frame_at(work.outputs[0], frame, d_cuts.outputs[0].bytes()));
            std::fill_n(
                std::copy(sums + d_finished, sums + d_sums.size(), sums), d_finished, 0);
        }
    }

    void reset() override { std::fill(d_sums.begin(), d_sums.end(), 0); }

    update prepare(const std::string& name, const plan::settings& all) override
    {
        return swapping(d_weights, all.reals(name));
    }

    std::string plan() const override { return d_back->plan() + ", then overlap-add"; }

private:
    std::unique_ptr<processor> d_back;
    plan::framing d_cuts;
    sample_format d_format;
    std::size_t d_parts;
    std::size_t d_finished; ///< By each frame.
    plan::real_values d_weights;
    buffer<Real> d_frame;
    std::vector<double> d_sums;
};

} // namespace

std::unique_ptr<processor> make_processor(const plan::overlap_add_request& request)
{
    return make_in_precision<overlap_add_processor>(request);
}

} // namespace gr::gpufft::engine::cpu
