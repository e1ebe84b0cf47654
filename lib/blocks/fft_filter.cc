// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/arguments.h"
#include "stream/filter_operation.h"

#include <gnuradio/gpufft/fft_filter.h>
#include <gnuradio/sptr_magic.h>

#include <atomic>
#include <type_traits>

namespace gr::gpufft {
namespace {

constexpr std::size_t max_decimation = std::size_t{ 1 } << 24;

template <class Tap>
plan::complex_vector checked_taps(const std::vector<Tap>& taps)
{
    arguments::in_range("the number of taps", taps.size(), 1, arguments::max_taps);
    return { taps.begin(), taps.end() };
}

template <class Number>
constexpr char letter_for = std::is_same_v<Number, float> ? 'f' : 'c';

template <class Sample, class Tap>
class fft_filter_impl final : public fft_filter<Sample, Tap>
{
public:
    fft_filter_impl(const std::shared_ptr<stream::filter_operation>& work,
                    int decimation,
                    int nthreads)
        : fft_filter<Sample, Tap>(std::string("gpufft_fft_filter_") + letter_for<Sample> +
                                      letter_for<Sample> + letter_for<Tap>,
                                  work),
          d_work(work),
          d_decimation(static_cast<unsigned>(decimation)),
          d_nthreads(nthreads)
    {}

    void set_taps(const std::vector<Tap>& taps) override
    {
        d_work->set_taps(checked_taps(taps));
    }

    std::vector<Tap> taps() const override
    {
        std::vector<Tap> narrowed;
        for (const std::complex<double>& tap : d_work->taps()) {
            if constexpr (std::is_same_v<Tap, float>) {
                narrowed.push_back(static_cast<float>(tap.real()));
            } else {
                narrowed.emplace_back(tap);
            }
        }
        return narrowed;
    }

    unsigned decimation() const override { return d_decimation; }

    void set_nthreads(int nthreads) override { d_nthreads = nthreads; }
    int nthreads() const override { return d_nthreads; }

private:
    std::shared_ptr<stream::filter_operation> d_work;
    unsigned d_decimation;
    std::atomic<int> d_nthreads;
};

} // namespace

template <class Sample, class Tap>
typename fft_filter<Sample, Tap>::sptr
fft_filter<Sample, Tap>::make(int decimation,
                              const std::vector<Tap>& taps,
                              int nthreads,
                              const block_options& options)
{
    arguments::check(options);
    const plan::filter_request request{
        std::is_same_v<Sample, float> ? sample_format::rf32 : sample_format::cf32,
        checked_taps(taps),
        arguments::in_range(
            "decimation", static_cast<std::size_t>(decimation), 1, max_decimation)
    };
    return gnuradio::make_block_sptr<fft_filter_impl<Sample, Tap>>(
        std::make_shared<stream::filter_operation>(options, request),
        decimation,
        nthreads);
}

template class fft_filter<gr_complex, gr_complex>;
template class fft_filter<gr_complex, float>;
template class fft_filter<float, float>;

} // namespace gr::gpufft
