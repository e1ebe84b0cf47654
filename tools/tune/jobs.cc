// SPDX-License-Identifier: GPL-3.0-or-later
#include "jobs.h"

#include "plan/factors.h"

#include <array>
#include <cmath>
#include <random>

namespace gr::gpufft::tune {

namespace {

using kind = plan::transform_kind;

job transform(const std::string& family,
              const std::vector<std::size_t>& shape,
              kind which = kind::complex,
              precision numbers = precision::f32)
{
    plan::transform_request request;
    request.kind = which;
    request.shape = shape;
    request.inverse = which == kind::half_to_real;
    request.precision = numbers;
    std::string name = family;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        request.axes.push_back({ axis, {}, false });
        name += ":" + std::to_string(shape[axis]);
    }
    return { name, request };
}

job windowed(std::size_t size)
{
    job made = transform("windowed", { size });
    std::get<plan::transform_request>(made.request).axes.front().window =
        std::vector(size, 0.5);
    return made;
}

/// A row that fits one block. Its plans are many and close, so the fit needs many such.
job smooth_row(std::mt19937& generator)
{
    constexpr std::array<std::size_t, 6> largest_primes{ 7, 13, 13, 31, 31, 59 };
    const std::size_t largest = largest_primes.at(generator() % largest_primes.size());
    auto size = static_cast<std::size_t>(
        std::exp2(std::uniform_real_distribution<>(3, 14.5)(generator)));
    while (plan::largest_prime_factor(size) > largest) {
        ++size;
    }
    switch (generator() % 8) {
    case 0:
        return transform("smooth:f64", { size }, kind::complex, precision::f64);
    case 1:
        return transform("smooth:r2c", { size }, kind::real_to_half);
    case 2:
        return transform("smooth:c2r", { size }, kind::half_to_real);
    default:
        return transform("smooth:c2c", { size });
    }
}

job spectrum(std::size_t size, sample_format input, std::size_t detectors)
{
    plan::spectrum_request request;
    request.size = size;
    request.input = input;
    request.detectors = { detector::mean, detector::max, detector::min };
    request.detectors.resize(detectors);
    request.window = std::vector(size, 0.5);
    request.hop = size;
    request.average = 64;
    request.db = true;
    const bool is_usual = input == sample_format::ci16 && detectors == 1;
    const std::string variant =
        ":" + std::string(plan::traits(input).name) + ":" + std::to_string(detectors);
    return { "spectrum:" + std::to_string(size) + (is_usual ? "" : variant), request };
}

/// Other formats and detectors share a plan with those of the same size and number.
void add_spectra(std::vector<job>& jobs, std::size_t size)
{
    for (const auto input :
         { sample_format::ci16, sample_format::ci8, sample_format::cf32 }) {
        for (const std::size_t detectors : { 1, 2, 3 }) {
            jobs.push_back(spectrum(size, input, detectors));
        }
    }
}

} // namespace

std::vector<job> tuning_jobs(unsigned seed)
{
    // LTE and NR bandwidths, GNSS code lengths, Zadoff-Chu and Mersenne primes.
    std::vector<std::size_t> sizes{ 100,   127,   139,   251,    509,    600,   839,
                                    1000,  1009,  1023,  1200,   1536,   2039,  3000,
                                    3276,  4092,  4093,  6000,   8191,   10000, 10007,
                                    12288, 16368, 65537, 100000, 1000000 };
    for (const int bits : { 17, 18, 20, 22, 24 }) {
        sizes.push_back(std::size_t{ 1 } << bits);
    }
    std::mt19937 generator(seed);
    for (int i = 0; i < 8; ++i) {
        auto size = static_cast<std::size_t>(
            std::exp2(std::uniform_real_distribution<>(4, 18)(generator)));
        while (i % 2 == 0 && plan::largest_prime_factor(size) > 13) {
            ++size;
        }
        sizes.push_back(size);
    }

    std::vector<job> jobs;
    for (const std::size_t size : sizes) {
        jobs.push_back(transform("c2c", { size }));
        const auto turn = generator() % 4;
        if (turn < 2) {
            jobs.push_back(transform("f64", { size }, kind::complex, precision::f64));
        } else {
            jobs.push_back(turn == 2 ? transform("r2c", { size }, kind::real_to_half)
                                     : transform("c2r", { size }, kind::half_to_real));
        }
    }
    for (int i = 0; i < 48; ++i) {
        jobs.push_back(smooth_row(generator));
    }
    for (std::size_t size = 16; size <= 65536; size *= 2) {
        jobs.push_back(transform("c2c", { size }));
        jobs.push_back(transform("f64", { size }, kind::complex, precision::f64));
        jobs.push_back(transform("r2c", { size }, kind::real_to_half));
        jobs.push_back(transform("c2r", { size }, kind::half_to_real));
        if (size >= 256 && size <= 16384) {
            jobs.push_back(windowed(size));
            add_spectra(jobs, size);
        }
    }
    // A large prime keeps the axes apart, so that the other is a pass of plain columns.
    jobs.push_back(transform("c2c", { 1024, 1009 }));
    jobs.push_back(transform("c2c", { 4096, 251 }));
    return jobs;
}

} // namespace gr::gpufft::tune
