// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

/// What help() says of each block.
namespace gr::gpufft::python::docs {

constexpr const char* block = R"(The base of every block in this module.

Every block takes:
    device: "auto", "gpu", "gpu:N" or "cpu". "auto" is GPUFFT_DEVICE if that is set,
        then the first GPU, then the CPU.
    batch_bytes: the most input, and the most output, in flight; 0 is the tuned
        default. Less gives lower latency, and more gives higher throughput.

Most take:
    precision: "f32", "f64", "f16" or "bf16", the numbers on the ports.
    ports: "vector" for one frame in each item, or "stream" for one sample.

A block that fails while running ends its stream, and gives the cause in error() and on
the message port "error".)";

constexpr const char* fft = R"(The complex transform of each frame, as numpy.fft.fftn.

Args:
    size: a length, or a shape of up to three axes; 1 to 2**27 points in all.
    inverse: as numpy.fft.ifftn.
    window: multiplies the input. Numbers, None, or "hann", "hamming", "blackman",
        "blackmanharris", "flattop" or "rect"; or a list with one for each of axes.
    shift: fftshift after a forward transform, or ifftshift before an inverse one.
        One value, or one for each of axes.
    norm: "backward", "ortho", "forward" or "none".
    output: "complex", "magnitude", "power" or "db".
    algorithm: "auto", "direct", "radix2", "radix4", "mixed", "rader" or "bluestein".
    axes: the axes to transform; None for all.
    layout: "interleaved", or "split" for real and imaginary parts on a port each.
    stride: the samples from one input frame to the next; None if they are packed.

See gpufft.block for precision, ports, device and batch_bytes.)";

constexpr const char* rfft = R"(The transform of each real frame, as numpy.fft.rfftn.

size real samples give size // 2 + 1 bins; a shape is halved along the last of axes.
The arguments are those of gpufft.fft.)";

constexpr const char* irfft = R"(The inverse of rfft, as numpy.fft.irfftn.

size // 2 + 1 bins give size real samples. The imaginary parts of DC and Nyquist are
ignored. The arguments are those of gpufft.fft.)";

constexpr const char* bluestein = R"(The transform of each frame by the chirp-z method.

Args:
    size: the samples in a frame, 1 to 2**27.
    band: (f0, f1), to zoom in: bin k is then at f0 + k * (f1 - f0) / points. Not with
        shift.
    sample_rate: in hertz, for a band in hertz; None for one in cycles per sample.
    points: the bins across band; None for size.

The other arguments are those of gpufft.fft.)";

constexpr const char* spectrum =
    R"(Averaged power spectra of a stream, as scipy.signal.welch.

Args:
    size: the points in each transform. Real input gives size // 2 + 1 one-sided bins.
    input: the sample format, such as "cf32", "ci16", "ci8", "cu8", "rf32" or "ri16".
    window: as for gpufft.fft. A multiple of size long makes a polyphase filter bank.
    hop: the samples from one frame to the next; None for size.
    average: the frames in each output.
    detector: "mean", "max" or "min", or a tuple of them for an output port each.
    scale: "power", where a full-scale tone reads 0 dB, or "density", per hertz.
    db: whether the output is in decibels.
    sample_rate: in hertz, for "density".
    shift: puts zero frequency in the middle, for complex input.
    alpha: smooths the mean, S = alpha * new + (1 - alpha) * S; None for not at all.
    reset_tag: a tag with this key drops the unfinished average and starts a frame at
        its sample. A message on the port "reset" drops it too.
    precision: of the outputs.

See gpufft.block for device and batch_bytes.)";

constexpr const char* multiply = R"(The product of complex vectors, element by element.

Args:
    size: the length of the vectors.
    by: the second factor, a number or size of them; None for a second input.
    conjugate: conjugates the second factor.)";

constexpr const char* convolve =
    R"(Circular convolution of complex vectors: ifft(fft(a) * fft(b)).

Args:
    size: the length of the vectors.
    reference: b, size numbers; None for a second input.
    correlate: conjugates fft(b).
    output: "complex", "magnitude", "power" or "db".)";

constexpr const char* reorder = R"(Reorders each complex vector.

Args:
    size: the length of the vectors, or (rows, columns) for "transpose".
    op: "transpose", "reverse" or "bit_reverse", which takes a power of two.)";

constexpr const char* convert = R"(Converts vectors between sample formats.

Real to complex adds a zero, and complex to real keeps the real part. Integers round
half to even and saturate, and NaN gives 0.

Args:
    size: the length of the vectors.
    source, target: cf32, cf64, cf16, cbf16, ci16, ci8, cu8, rf32, rf64, rf16, rbf16,
        ri16 or ri8.)";

constexpr const char* math = R"(A function of real vectors.

Args:
    size: the length of the vectors.
    op: for each element, exp, log, log1p, cos, sin, tanh, pow, sqrt, round, floor, ceil,
        erf or recip; for each vector, length or normalize; for two inputs, add,
        subtract, multiply, divide or dot. length and dot give one number.
    exponent: for pow.)";

constexpr const char* identity =
    R"(A source of the rows of the identity matrix, over and over.

Args:
    size: the length of a row.
    format: the sample format, as for gpufft.convert.)";

constexpr const char* fft_v = R"(A drop-in for the block of this name in gnuradio.fft.

The transform is not scaled, and real input gives all fft_size bins. nthreads has no
effect. See gpufft.block for device and batch_bytes.)";

constexpr const char* logpwrfft =
    R"(A drop-in for the block of this name in gnuradio.fft.logpwrfft.

The smoothed power in dB of the last of every decimation() frames. win is a function of
fft_size; None is gnuradio.fft.window.blackmanharris. gpufft.spectrum uses every sample.)";

constexpr const char* fft_filter =
    R"(A drop-in for the block of this name in gnuradio.filter.

A decimating FIR filter by overlap-save, with up to 2**24 taps. nthreads has no effect.
See gpufft.block for device and batch_bytes.)";

constexpr const char* set_window = "Changes the window, between two frames.";

} // namespace gr::gpufft::python::docs
