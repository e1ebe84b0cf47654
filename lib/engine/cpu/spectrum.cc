// SPDX-License-Identifier: GPL-3.0-or-later
#include "engine/cpu/buffer.h"
#include "engine/cpu/line_transform.h"
#include "engine/cpu/output_steps.h"
#include "engine/cpu/processors.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace gr::gpufft::engine::cpu {

namespace {

template <detector Kind, typename Real>
GPUFFT_HOT_LOOP void
combine(const std::complex<Real>* bins, std::size_t count, double* __restrict held)
{
    const Real* parts = as_numbers(bins);
    for (std::size_t bin = 0; bin < count; ++bin) {
        const double power = power_of({ parts[2 * bin], parts[2 * bin + 1] });
        if constexpr (Kind == detector::mean) {
            held[bin] += power;
        } else {
            const bool beyond =
                Kind == detector::max ? power > held[bin] : power < held[bin];
            held[bin] = beyond || std::isnan(power) ? power : held[bin];
        }
    }
}

/// One detector's unfinished average. Frames are added one by one in double, which is
/// exact enough for any average and knows nothing of where the stream was cut.
struct trace {
    detector kind;
    std::vector<double> powers;

    void clear()
    {
        const double infinity = std::numeric_limits<double>::infinity();
        std::fill(powers.begin(), powers.end(), kind == detector::min ? infinity : 0);
    }

    template <typename Real>
    void add(const std::complex<Real>* bins)
    {
        switch (kind) {
        case detector::mean:
            return combine<detector::mean>(bins, powers.size(), powers.data());
        case detector::max:
            return combine<detector::max>(bins, powers.size(), powers.data());
        case detector::min:
            return combine<detector::min>(bins, powers.size(), powers.data());
        }
    }
};

/// Sample is real for a one-sided spectrum of real input.
template <typename Sample>
class averager : public processor
{
public:
    explicit averager(const plan::spectrum_request& request)
        : d_request(request),
          d_bin_count(request.bins()),
          d_window(request.window.begin(), request.window.end()),
          d_transform(make_dft<Sample, complex>(request.size, false)),
          d_frame(request.size),
          d_piece(request.size),
          d_bins(request.size),
          d_smoothed(d_bin_count)
    {
        d_request.window = {};
        for (const detector kind : request.detectors) {
            d_traces.push_back({ kind, std::vector<double>(d_bin_count) });
        }
        averager::reset();
    }

    void run(const batch& work) override
    {
        const std::size_t hop_bytes = d_request.hop * plan::traits(d_request.input).bytes;
        std::size_t finished = 0;
        for (std::size_t frame = 0; frame < work.frames; ++frame) {
            fold(frame_at(work.inputs[0], frame, hop_bytes));
            d_transform->run(d_frame.data(), d_bins.data());
            for (trace& each : d_traces) {
                each.add(d_bins.data());
            }
            if (++d_added == d_request.average) {
                for (std::size_t port = 0; port < d_traces.size(); ++port) {
                    emit(d_traces[port], work.outputs.at(port), finished);
                }
                ++finished;
                start_average();
            }
        }
    }

    void reset() override
    {
        start_average();
        std::fill(d_smoothed.begin(),
                  d_smoothed.end(),
                  std::numeric_limits<double>::quiet_NaN());
    }

    update prepare(const std::string& name, const plan::settings& all) override
    {
        if (name == "window") {
            return swapping(
                d_window,
                std::vector<real>(all.reals(name).begin(), all.reals(name).end()));
        }
        if (name == "alpha") {
            return swapping(d_request.alpha, all.number(name));
        }
        std::size_t& framed = name == "hop" ? d_request.hop : d_request.average;
        return [this, &framed, wanted = all.whole(name)] {
            if (std::exchange(framed, wanted) != wanted) {
                start_average();
            }
        };
    }

    std::string plan() const override { return "spectrum on " + d_transform->plan(); }

private:
    using real = real_of<Sample>;
    using complex = std::complex<real>;

    void start_average()
    {
        d_added = 0;
        for (trace& each : d_traces) {
            each.clear();
        }
    }

    /// Windows a frame's pieces and sums them into d_frame.
    void fold(const void* in)
    {
        const std::size_t size = d_request.size;
        const sample_format format = d_request.input;
        Sample* sum = d_frame.data();
        samples<Sample>::load(format, in, d_window.data(), size, sum);
        for (std::size_t start = size; start < d_window.size(); start += size) {
            const void* piece = frame_at(in, start, plan::traits(format).bytes);
            samples<Sample>::load(format, piece, &d_window[start], size, d_piece.data());
            std::transform(sum, sum + size, d_piece.data(), sum, std::plus<>());
        }
    }

    /// Turns sums into smoothed means. A bin that is not finite starts afresh.
    void smooth(std::vector<double>& sums)
    {
        const double alpha = d_request.alpha;
        const double per_frame = 1 / static_cast<double>(d_request.average);
        const double first_weight = d_request.smooth_from_zero ? alpha : 1;
        for (std::size_t bin = 0; bin < d_bin_count; ++bin) {
            const double mean = sums[bin] * per_frame;
            const double last = d_smoothed[bin];
            sums[bin] = d_smoothed[bin] = std::isfinite(last)
                                              ? alpha * mean + (1 - alpha) * last
                                              : first_weight * mean;
        }
    }

    void emit(trace& finished, void* port, std::size_t index)
    {
        std::vector<double>& levels = finished.powers;
        if (finished.kind == detector::mean) {
            smooth(levels);
        }
        if (d_request.one_sided) {
            for (std::size_t bin = 1; 2 * bin < d_request.size; ++bin) {
                levels[bin] *= 2;
            }
        }
        if (d_request.db) {
            for (double& level : levels) {
                level = decibels<real>(level);
            }
        }
        const sample_format format = plan::real_format(d_request.precision);
        const std::size_t bytes = plan::traits(format).bytes;
        const std::size_t negative = d_request.shift ? d_bin_count / 2 : 0;
        const std::size_t rest = d_bin_count - negative;
        void* out = frame_at(port, index, d_bin_count * bytes);
        samples<double>::store(levels.data() + rest, negative, format, out);
        samples<double>::store(
            levels.data(), rest, format, frame_at(out, negative, bytes));
    }

    plan::spectrum_request d_request; ///< Less its window.
    std::size_t d_bin_count;
    std::vector<real> d_window;
    line_ptr<Sample, complex> d_transform;
    buffer<Sample> d_frame;
    buffer<Sample> d_piece;
    buffer<complex> d_bins;
    std::vector<trace> d_traces;
    std::vector<double> d_smoothed;
    std::size_t d_added = 0;
};

template <typename Real>
std::unique_ptr<processor> make_for(const plan::spectrum_request& request)
{
    if (request.one_sided && !plan::traits(request.input).is_complex) {
        return std::make_unique<averager<Real>>(request);
    }
    return std::make_unique<averager<std::complex<Real>>>(request);
}

} // namespace

std::unique_ptr<processor> make_processor(const plan::spectrum_request& request)
{
    return request.is_double() ? make_for<double>(request) : make_for<float>(request);
}

} // namespace gr::gpufft::engine::cpu
