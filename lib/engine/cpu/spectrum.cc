// SPDX-License-Identifier: GPL-3.0-or-later
#include "engine/cpu/fold.h"
#include "engine/cpu/line_transform.h"
#include "engine/cpu/output_steps.h"
#include "engine/cpu/processors.h"
#include "plan/large_vector.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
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
        } else if constexpr (Kind == detector::kurtosis) {
            held[bin] += power * power;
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
    std::vector<double> squares; ///< For kurtosis, whose powers are sums.

    void clear()
    {
        const double infinity = std::numeric_limits<double>::infinity();
        std::fill(powers.begin(), powers.end(), kind == detector::min ? infinity : 0);
        std::fill(squares.begin(), squares.end(), 0);
    }

    template <typename Real>
    void add(const std::complex<Real>* bins)
    {
        switch (kind) {
        case detector::kurtosis:
            combine<detector::kurtosis>(bins, squares.size(), squares.data());
            [[fallthrough]];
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
          d_folder(request.input, request.size),
          d_bins(request.size),
          d_smoothed(d_bin_count)
    {
        d_request.window = {};
        for (const detector kind : request.detectors) {
            d_traces.push_back(
                { kind,
                  std::vector<double>(d_bin_count),
                  std::vector<double>(kind == detector::kurtosis ? d_bin_count : 0) });
        }
        averager::reset();
    }

    void run(const chunk& work) override
    {
        const std::size_t hop_bytes = d_request.hop * plan::traits(d_request.input).bytes;
        std::size_t finished = 0;
        for (std::size_t frame = 0; frame < work.frames; ++frame) {
            d_folder.run(
                frame_at(work.inputs[0], frame, hop_bytes), d_window, d_frame.data());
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
            const plan::real_values& given = all.reals(name);
            auto window = plan::with_room_for<real>(given.size());
            window.assign(given.begin(), given.end());
            return swapping(d_window, std::move(window));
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

    void make_kurtosis(trace& sums) const
    {
        const auto frames = static_cast<double>(d_request.average);
        for (std::size_t bin = 0; bin < d_bin_count; ++bin) {
            const double spread = sums.squares[bin] / sums.powers[bin] / sums.powers[bin];
            sums.powers[bin] = (frames + 1) / (frames - 1) * (frames * spread - 1);
        }
    }

    void make_levels(trace& finished)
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
    }

    void emit(trace& finished, void* port, std::size_t index)
    {
        finished.kind == detector::kurtosis ? make_kurtosis(finished)
                                            : make_levels(finished);
        const auto [start, count] = d_request.bins_out();
        const sample_format format = plan::real_format(d_request.precision);
        const std::size_t bytes = plan::traits(format).bytes;
        const std::size_t shift = d_request.shift ? d_bin_count - d_bin_count / 2 : 0;
        const std::size_t first = (start + shift) % d_bin_count;
        const std::size_t before_wrap = std::min(count, d_bin_count - first);
        const double* const levels = finished.powers.data();
        void* out = frame_at(port, index, count * bytes);
        samples<double>::store(levels + first, before_wrap, format, out);
        samples<double>::store(
            levels, count - before_wrap, format, frame_at(out, before_wrap, bytes));
    }

    plan::spectrum_request d_request; ///< Less its window.
    std::size_t d_bin_count;
    std::vector<real> d_window;
    line_ptr<Sample, complex> d_transform;
    buffer<Sample> d_frame;
    folder<Sample> d_folder;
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
