// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/request_block.h"
#include "blocks/windows.h"

#include <gnuradio/fft/window.h>
#include <gnuradio/gpufft/logpwrfft.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <type_traits>

namespace gr::gpufft {
namespace {

using arguments::text;
using plan::spectrum_request;

/// What the stock logpwrfft lets a user change.
struct pacing {
    std::size_t size;
    double sample_rate;
    double vec_rate;
    double avg_alpha;
    bool average;
    std::size_t decimation = 1;

    double frames_per_second() const { return sample_rate / static_cast<double>(size); }

    void set_decimation(double wanted)
    {
        const std::size_t most = arguments::max_hop / size;
        if (std::isnan(wanted) || wanted > static_cast<double>(most)) {
            arguments::refuse("the decimation, sample_rate / fft_size / frame_rate,",
                              text(wanted),
                              "at most " + text(most));
        }
        decimation = static_cast<std::size_t>(std::max(1.0, std::nearbyint(wanted)));
    }

    void set_rates(double samples, double vectors)
    {
        // As in the stock block, a rate of 0 or less means every frame.
        sample_rate = arguments::finite("sample_rate", samples);
        if (vectors == 0) {
            arguments::refuse("frame_rate", "0", "a number that can divide sample_rate");
        }
        vec_rate = vectors;
        set_decimation(frames_per_second() / vec_rate);
    }

    void apply_to(spectrum_request& next) const
    {
        if (average && (std::isnan(avg_alpha) || avg_alpha < 0 || avg_alpha > 1)) {
            arguments::refuse("avg_alpha", text(avg_alpha), "from 0 to 1");
        }
        next.alpha = average ? avg_alpha : 1;
        next.hop = decimation * size;
    }
};

template <class Sample>
class logpwrfft_impl final : public request_block<logpwrfft<Sample>, spectrum_request>
{
public:
    logpwrfft_impl(const std::string& name,
                   started<spectrum_request> ready,
                   const pacing& initial)
        : request_block<logpwrfft<Sample>, spectrum_request>(name, std::move(ready)),
          d_pacing(initial)
    {}

    void set_decimation(double decimation) override
    {
        change([&](pacing& next) { next.set_decimation(decimation); });
    }
    void set_vec_rate(double vec_rate) override
    {
        change([&](pacing& next) { next.set_rates(next.sample_rate, vec_rate); });
    }
    void set_sample_rate(double sample_rate) override
    {
        change([&](pacing& next) { next.set_rates(sample_rate, next.vec_rate); });
    }
    void set_average(bool average) override
    {
        change([&](pacing& next) { next.average = average; });
    }
    void set_avg_alpha(double avg_alpha) override
    {
        change([&](pacing& next) { next.avg_alpha = avg_alpha; });
    }

    std::size_t decimation() const override { return now().decimation; }
    double sample_rate() const override { return now().sample_rate; }
    bool average() const override { return now().average; }
    double avg_alpha() const override { return now().avg_alpha; }
    double frame_rate() const override
    {
        const pacing pace = now();
        return pace.frames_per_second() / static_cast<double>(pace.decimation);
    }

private:
    pacing now() const
    {
        const std::lock_guard lock(d_pacing_mutex);
        return d_pacing;
    }

    template <class Edit>
    void change(const Edit& edit)
    {
        const std::lock_guard lock(d_pacing_mutex);
        pacing revised = d_pacing;
        edit(revised);
        this->revise([&](spectrum_request& next) { revised.apply_to(next); });
        d_pacing = revised;
    }

    mutable std::mutex d_pacing_mutex;
    pacing d_pacing;
};

} // namespace

template <class Sample>
typename logpwrfft<Sample>::sptr logpwrfft<Sample>::make(double sample_rate,
                                                         int fft_size,
                                                         double ref_scale,
                                                         double frame_rate,
                                                         double avg_alpha,
                                                         bool average,
                                                         const std::vector<float>& win,
                                                         bool shift,
                                                         const block_options& options)
{
    const std::size_t size =
        arguments::length("fft_size", static_cast<std::size_t>(fft_size));
    const double amplitude = arguments::positive("ref_scale", ref_scale) / 2;
    pacing pace{ size, sample_rate, frame_rate, avg_alpha, average };
    pace.set_rates(sample_rate, frame_rate);
    arguments::check(options);
    arguments::check_window_length(win.size(), size);

    spectrum_request request;
    pace.apply_to(request);
    request.size = size;
    request.input =
        std::is_same_v<Sample, float> ? sample_format::rf32 : sample_format::cf32;
    request.shift = shift;
    request.db = true;
    request.smooth_from_zero = true;
    // The stock window of one point is NaN.
    const auto stock_window = [&] {
        return size == 1 ? std::vector<float>{ 1 }
                         : gr::fft::window::blackmanharris(fft_size);
    };
    const std::vector<double> taper =
        arguments::window_values(win.empty() ? stock_window() : win, size);
    request.window = arguments::normalised(
        taper, fft_size * arguments::energy(taper) * amplitude * amplitude);
    stream::rules as_stock;
    as_stock.tags.is_bounded = true;
    as_stock.tags.as_stock = true;
    as_stock.gap_first = true;
    return make_block<logpwrfft_impl<Sample>>(
        std::is_same_v<Sample, float> ? "logpwrfft_f" : "logpwrfft_c",
        options,
        std::move(request),
        as_stock,
        pace);
}

template class logpwrfft<gr_complex>;
template class logpwrfft<float>;

} // namespace gr::gpufft
