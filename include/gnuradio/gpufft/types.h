// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

namespace gr::gpufft {

/// The type of the numbers on a block's ports. f16 and bf16 are computed in f32.
enum class precision { f32, f64, f16, bf16 };

/// Sample formats, by SigMF's names. Full scale is i16/32768, i8/128, (u8-127.5)/127.5.
enum class sample_format {
    cf32,
    cf64,
    cf16,
    cbf16,
    ci16,
    ci8,
    cu8,
    rf32,
    rf64,
    rf16,
    rbf16,
    ri16,
    ri8
};

/// Whether one item is a whole frame or one sample. Of two words, the first is for the
/// inputs and the second for the outputs.
enum class ports { vector, stream, stream_to_vector, vector_to_stream };

/// Whether complex data is on one port, or its two parts on a real port each.
enum class layout { interleaved, split };

/// Which direction is divided by the size, as in NumPy.
enum class norm { backward, ortho, forward, none };

/// What a transform emits for each bin.
enum class output { complex, magnitude, power, db };

enum class algorithm { automatic, direct, radix2, radix4, mixed, rader, bluestein };

/// How the frames of one average are combined.
enum class detector { mean, max, min, kurtosis };

/// Power per bin, or power per hertz.
enum class scale { power, density };

/// What a complex number gives a real format.
enum class part { real, imag, magnitude, power, db, phase };

enum class integrate_op { sum, mean, max, min };

enum class reorder_op { transpose, reverse, bit_reverse };

enum class math_op {
    exp,
    log,
    log1p,
    cos,
    sin,
    tanh,
    pow,
    sqrt,
    round,
    floor,
    ceil,
    erf,
    recip,
    length,
    normalize,
    add,
    subtract,
    multiply,
    divide,
    dot,
    abs,
    log10,
    scale,
    sum,
    mean,
    max,
    min,
    peak
};

} // namespace gr::gpufft
