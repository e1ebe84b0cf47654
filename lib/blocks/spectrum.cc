// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/request_block.h"
#include "blocks/windows.h"

#include <gnuradio/gpufft/spectrum.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>
#include <set>

namespace gr::gpufft {
namespace {

using arguments::text;
using plan::spectrum_request;

constexpr std::size_t max_average = std::size_t{ 1 } << 32;

/// All that goes into the window of a spectrum's request.
struct scaling {
    plan::real_values taper;
    scale unit;
    double sample_rate;

    std::vector<double> scaled_window() const
    {
        arguments::positive("sample_rate", sample_rate);
        const double sum = std::accumulate(taper.begin(), taper.end(), 0.0);
        return arguments::normalised(taper.all(),
                                     unit == scale::power
                                         ? sum * sum
                                         : sample_rate * arguments::energy(taper.all()));
    }
};

std::size_t checked_average(std::size_t average)
{
    return arguments::in_range("average", average, 1, max_average);
}

double checked_alpha(std::optional<double> given)
{
    const double alpha = given.value_or(1);
    if (std::isnan(alpha) || alpha <= 0 || alpha > 1) {
        arguments::refuse("alpha", text(alpha), "above 0 and at most 1");
    }
    return alpha;
}

std::vector<detector> checked_detectors(const std::vector<detector>& all)
{
    if (all.empty() || std::set(all.begin(), all.end()).size() != all.size()) {
        arguments::refuse("detector",
                          all.empty() ? "none" : "one of them repeated",
                          "one or more of 'mean', 'max' and 'min'");
    }
    return all;
}

void warn_of_unused_alpha(const plan::spectrum_request& request)
{
    const std::vector<detector>& all = request.detectors;
    if (request.alpha != 1 && std::count(all.begin(), all.end(), detector::mean) == 0) {
        arguments::warn("spectrum",
                        "alpha=" + text(request.alpha) +
                            " has no effect: it smooths only the detector 'mean'");
    }
}

class spectrum_impl final : public request_block<spectrum, spectrum_request>
{
public:
    spectrum_impl(const std::string& name,
                  started<spectrum_request> ready,
                  scaling initial)
        : request_block(name, std::move(ready)), d_scaling(std::move(initial))
    {
        const pmt::pmt_t port = pmt::intern("reset");
        message_port_register_in(port);
        set_msg_handler(port, [this](const pmt::pmt_t& /*any*/) { operation().reset(); });
    }

    void set_window(const window& taper) override
    {
        rescale([&](scaling& next, std::size_t size) {
            next.taper = arguments::folded_window_values(taper, size);
        });
    }

    void set_sample_rate(double sample_rate) override
    {
        rescale(
            [&](scaling& next, std::size_t /*size*/) { next.sample_rate = sample_rate; });
    }

    void set_average(std::size_t average) override
    {
        revise([&](spectrum_request& next) { next.average = checked_average(average); });
    }

    void set_alpha(std::optional<double> alpha) override
    {
        revise([&](spectrum_request& next) {
            next.alpha = checked_alpha(alpha);
            warn_of_unused_alpha(next);
        });
    }

private:
    template <class Edit>
    void rescale(const Edit& edit)
    {
        const std::lock_guard lock(d_scaling_mutex);
        scaling revised = d_scaling;
        revise([&](spectrum_request& next) {
            edit(revised, next.size);
            next.window = revised.scaled_window();
        });
        d_scaling = std::move(revised);
    }

    std::mutex d_scaling_mutex;
    scaling d_scaling;
};

} // namespace

spectrum::sptr spectrum::make(std::size_t size, const spectrum_options& options)
{
    spectrum_request request;
    request.size = arguments::points(size);
    request.input = options.input;
    request.precision = options.precision;
    request.average = checked_average(options.average);
    request.detectors = checked_detectors(options.detectors);
    request.one_sided = !plan::traits(options.input).is_complex;
    request.shift = options.shift && !request.one_sided;
    request.db = options.db;
    request.alpha = checked_alpha(options.alpha);
    warn_of_unused_alpha(request);
    request.hop =
        arguments::in_range("hop", options.hop.value_or(size), 1, arguments::max_hop);
    arguments::check(options);

    scaling scaled{ arguments::folded_window_values(options.window, size),
                    options.scale,
                    options.sample_rate };
    request.window = scaled.scaled_window();
    stream::rules fixed;
    fixed.tags.is_bounded = true;
    if (!options.reset_tag.empty()) {
        fixed.tags.reset_keys = { options.reset_tag };
    }
    return make_block<spectrum_impl>(
        "spectrum", options, std::move(request), fixed, scaled);
}

} // namespace gr::gpufft
