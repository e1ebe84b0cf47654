// SPDX-License-Identifier: GPL-3.0-or-later
#include "engine/cpu/samples.h"

#include "engine/cpu/loops.h"
#include "engine/cpu/numbers.h"
#include "plan/request/formats.h"

namespace gr::gpufft::engine::cpu {

namespace {

/// Stands in for a table of ones.
struct no_weights {
    float operator[](std::size_t /*index*/) const { return 1; }
};

template <std::size_t InParts,
          std::size_t OutParts,
          typename Number,
          typename Weights,
          typename Real>
GPUFFT_HOT_LOOP void
load_parts(const Number* in, Weights weights, std::size_t count, Real* __restrict out)
{
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t part = 0; part < OutParts; ++part) {
            out[i * OutParts + part] =
                part < InParts
                    ? in[i * InParts + part].template value<Real>() * weights[i]
                    : 0;
        }
    }
}

template <std::size_t InParts, std::size_t OutParts, typename Real, typename Number>
void store_parts(const Real* in, std::size_t count, Number* __restrict out)
{
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t part = 0; part < OutParts; ++part) {
            out[i * OutParts + part] =
                Number::nearest(part < InParts ? in[i * InParts + part] : 0);
        }
    }
}

template <typename Sample, typename Weights>
void load_samples(
    sample_format format, const void* in, Weights weights, std::size_t count, Sample* out)
{
    visit_number_type(format, [&](auto number) {
        const auto* numbers = static_cast<const decltype(number)*>(in);
        if (plan::traits(format).is_complex) {
            load_parts<2, parts_of<Sample>>(numbers, weights, count, as_numbers(out));
        } else {
            load_parts<1, parts_of<Sample>>(numbers, weights, count, as_numbers(out));
        }
    });
}

} // namespace

template <typename Sample>
bool samples<Sample>::is_native(sample_format format)
{
    const auto numbers = std::is_same_v<real, double> ? precision::f64 : precision::f32;
    return format == (is_complex<Sample> ? plan::complex_format(numbers)
                                         : plan::real_format(numbers));
}

template <typename Sample>
void samples<Sample>::load(sample_format format,
                           const void* in,
                           std::size_t count,
                           Sample* out)
{
    load_samples(format, in, no_weights{}, count, out);
}

template <typename Sample>
void samples<Sample>::load(sample_format format,
                           const void* in,
                           const real* weights,
                           std::size_t count,
                           Sample* out)
{
    load_samples(format, in, weights, count, out);
}

template <typename Sample>
void samples<Sample>::store(const Sample* in,
                            std::size_t count,
                            sample_format format,
                            void* out)
{
    visit_number_type(format, [&](auto number) {
        auto* numbers = static_cast<decltype(number)*>(out);
        if (plan::traits(format).is_complex) {
            store_parts<parts_of<Sample>, 2>(as_numbers(in), count, numbers);
        } else {
            store_parts<parts_of<Sample>, 1>(as_numbers(in), count, numbers);
        }
    });
}

template struct samples<float>;
template struct samples<double>;
template struct samples<std::complex<float>>;
template struct samples<std::complex<double>>;

} // namespace gr::gpufft::engine::cpu
