// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpufft/types.h>

#include <complex>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

namespace gr::gpufft {

/// What every block takes.
struct block_options {
    /// "auto", "gpu", "gpu:N" or "cpu". GPUFFT_DEVICE replaces "auto".
    std::string device = "auto";
    /// The most input, and the most output, in flight; 0 is the tuned default.
    std::size_t batch_bytes = 0;
};

/// What the blocks that work frame by frame take.
struct frame_options : block_options {
    gpufft::precision precision = gpufft::precision::f32;
    gpufft::ports ports = gpufft::ports::vector;
};

/// A length, or the lengths of up to three axes in row-major order.
struct shape {
    shape(std::size_t length) : lengths{ length } {}
    shape(std::initializer_list<std::size_t> axes) : lengths(axes) {}
    shape(std::vector<std::size_t> axes) : lengths(std::move(axes)) {}

    std::vector<std::size_t> lengths;
};

/// No window, values that are used as given, or the name of a periodic window: "hann",
/// "hamming", "blackman", "blackmanharris", "flattop" or "rect", in any letter case.
struct window {
    window() = default;
    window(const char* named) : name(named) {}
    window(std::string named) : name(std::move(named)) {}
    window(std::initializer_list<double> given) : values(given) {}
    window(std::vector<double> given) : values(std::move(given)) {}
    window(const std::vector<float>& given) : values(given.begin(), given.end()) {}

    std::string name;
    std::vector<double> values;
};

/// The bins from the first up to the second, counted after any shift. Negative ones count
/// from the end.
using bin_range = std::pair<std::ptrdiff_t, std::ptrdiff_t>;
/// As the second: up to the last bin, and that too.
constexpr std::ptrdiff_t end_of_bins = PTRDIFF_MAX;

using complex_values = std::vector<std::complex<double>>;

} // namespace gr::gpufft
