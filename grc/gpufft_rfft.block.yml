# SPDX-License-Identifier: GPL-3.0-or-later
id: gpufft_rfft
label: GPU Real FFT
category: '[GPU FFT]'
flags: [python, cpp]

parameters:
-   id: size
    label: Size
    dtype: raw
    default: '1024'
-   id: window
    label: Window
    dtype: raw
    default: None
    options: [None, '"hann"', '"hamming"', '"blackman"', '"blackmanharris"', '"flattop"']
    option_labels: [None, Hann, Hamming, Blackman, Blackman-Harris, Flat Top]
-   id: norm
    label: Normalise
    dtype: enum
    default: backward
    options: [backward, ortho, forward, none]
    option_labels: [Inverse by 1/N, Both by 1/sqrt(N), Forward by 1/N, Never]
    hide: ${ 'part' if norm == 'backward' else 'none' }
-   id: output
    label: Output
    dtype: enum
    default: complex
    options: [complex, magnitude, power, db]
    option_labels: [Complex, Magnitude, Power, Power in dB]
    hide: ${ 'part' if output == 'complex' else 'none' }
-   id: precision
    label: Precision
    dtype: enum
    default: f32
    options: [f32, f64, f16, bf16]
    option_attributes:
        complex: [complex, fc64, short, short]
        real: [float, f64, short, short]
        complex_width: [1, 1, 2, 2]
    hide: ${ 'part' if precision == 'f32' else 'none' }
-   id: ports
    label: Ports
    dtype: enum
    default: vector
    options: [vector, stream]
    option_labels: [Vector, Stream]
    hide: part
-   id: axes
    label: Axes
    category: Layout
    dtype: raw
    default: None
    hide: ${ 'part' if axes is None else 'none' }
-   id: layout
    label: Complex Data
    category: Layout
    dtype: enum
    default: interleaved
    options: [interleaved, split]
    option_labels: [One Port, Real and Imaginary Ports]
    hide: part
-   id: stride
    label: Input Stride
    category: Layout
    dtype: int
    default: '0'
    hide: ${ 'part' if not stride else 'none' }
-   id: algorithm
    label: Algorithm
    category: Device
    dtype: enum
    default: auto
    options: [auto, direct, radix2, radix4, mixed, rader, bluestein]
    hide: ${ 'part' if algorithm == 'auto' else 'none' }
-   id: device
    label: Device
    category: Device
    dtype: string
    default: auto
    options: [auto, gpu, 'gpu:0', 'gpu:1', cpu]
    hide: ${ 'part' if device == 'auto' else 'none' }
-   id: batch_bytes
    label: Batch Bytes
    category: Device
    dtype: int
    default: '0'
    hide: ${ 'part' if not batch_bytes else 'none' }

inputs:
-   domain: stream
    dtype: ${ precision.real }
    vlen: ${ gpufft.companion.item_length(size, ports, stride) }

outputs:
-   domain: stream
    dtype: ${ precision.complex if layout == 'interleaved' and output == 'complex' else
        precision.real }
    vlen: ${ gpufft.companion.item_length(gpufft.companion.half_spectrum(size, axes), ports)
        * (precision.complex_width if layout == 'interleaved' and output == 'complex' else
        1) }
    multiplicity: ${ 2 if layout == 'split' and output == 'complex' else 1 }
-   domain: message
    id: error
    optional: true

asserts:
- ${ gpufft.companion.size_is_1_to_2_pow_27(size) }
- ${ gpufft.companion.axes_are_distinct_and_in_size(axes, size) }
- ${ gpufft.companion.algorithm_can_do_size(algorithm, size, axes) }
- ${ gpufft.companion.is_integer_in(stride, 0, 2**28) }
- ${ gpufft.companion.stride_holds_a_1d_frame(stride, size, size) }
- ${ gpufft.companion.names_in(window) <= {'hann', 'hamming', 'blackman', 'blackmanharris', 'flattop', 'rect'} }
- ${ gpufft.companion.window_is_a_name_or_fits_size(window, size, axes) }
- ${ gpufft.companion.is_integer_in(batch_bytes, 0, 2**30) }

templates:
    imports: |-
        from gnuradio.fft import window
        from gnuradio import gpufft
    make: |-
        gpufft.rfft(
            ${size},
            window=${window or None},
            norm="${norm}",
            output="${output}",
            precision="${precision}",
            ports="${ports}",
            axes=${axes or None},
            layout="${layout}",
            stride=${stride if stride() else None},
            algorithm="${algorithm}",
            device=${device},
            batch_bytes=${batch_bytes})
    callbacks:
    - set_window(${window or None})

cpp_templates:
    includes: ['#include <gnuradio/gpufft/rfft.h>', '#include <gnuradio/fft/window.h>']
    declarations: gpufft::rfft::sptr ${id};
    make: |-
        <% from gnuradio.gpufft.companion import cpp %>\
        {
            gpufft::rfft_options options;
            options.${cpp.window_option(window)};
            options.norm = gpufft::norm::${norm};
            options.output = gpufft::output::${output};
            options.precision = gpufft::precision::${precision};
            options.ports = gpufft::ports::${ports};
            options.axes = ${cpp.vector(axes, "int")};
            options.layout = gpufft::layout::${layout};
            options.stride = ${cpp.value(stride)};
            options.algorithm = gpufft::algorithm::${"automatic" if algorithm == "auto" else algorithm};
            options.device = ${cpp.value(device)};
            options.batch_bytes = ${cpp.value(batch_bytes)};
            this->${id} = gpufft::rfft::make(${cpp.shape(size)}, options);
        }
    callbacks:
    - |-
        <% from gnuradio.gpufft.companion import cpp %>\
        ${cpp.window_setter(window)}
    link: ['gnuradio::gnuradio-gpufft', 'gnuradio::gnuradio-fft']
    packages: [gnuradio-gpufft]

documentation: >-
    The Fourier transform of each real frame, as NumPy's rfft and rfftn: Size real samples
    in, Size // 2 + 1 bins out, from zero frequency up.


    Size: 1 to 2^27 points, or a row-major shape of up to three axes, such as (64, 512).
    Axes chooses which of them to transform; None is all. The last of them is halved.


    Window: a name in quotes, which gives the periodic window at any size; a list of Size
    values, such as window.hann(1024); or None. It can change while running.


    Ports: Vector has one frame in each item; Stream has one sample, and needs no Stream
    to Vector.


    Precision: the numbers on the ports. f16 and bf16 travel as shorts, two for each
    complex sample.


    Input Stride: samples from one input frame to the next, where frames are padded; 0 if
    they are packed.


    Device: auto (the first GPU, or else the CPU), gpu, gpu:N or cpu.


    Batch Bytes: the most data in flight; less for latency, more for throughput, 0 for the
    default.

file_format: 1
