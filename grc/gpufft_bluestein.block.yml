# SPDX-License-Identifier: GPL-3.0-or-later
id: gpufft_bluestein
label: GPU Zoom FFT (Bluestein)
category: '[GPU FFT]'
flags: [python, cpp]

parameters:
-   id: size
    label: Size
    dtype: int
    default: '1024'
-   id: band
    label: Band
    dtype: raw
    default: None
-   id: points
    label: Points
    dtype: raw
    default: None
    hide: ${ 'part' if band is None else 'none' }
-   id: sample_rate
    label: Sample Rate
    dtype: raw
    default: None
    hide: ${ 'part' if band is None else 'none' }
-   id: inverse
    label: Direction
    dtype: bool
    default: 'False'
    options: ['False', 'True']
    option_labels: [Forward, Inverse]
-   id: window
    label: Window
    dtype: raw
    default: None
    options: [None, '"hann"', '"hamming"', '"blackman"', '"blackmanharris"', '"flattop"']
    option_labels: [None, Hann, Hamming, Blackman, Blackman-Harris, Flat Top]
-   id: shift
    label: Shift
    dtype: bool
    default: 'False'
    options: ['False', 'True']
    option_labels: ['No', 'Yes']
    hide: ${ 'part' if not shift else 'none' }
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
    dtype: ${ precision.complex if layout == 'interleaved' else precision.real }
    vlen: ${ gpufft.companion.item_length(size, ports, stride) * (precision.complex_width if
        layout == 'interleaved' else 1) }
    multiplicity: ${ 2 if layout == 'split' else 1 }

outputs:
-   domain: stream
    dtype: ${ precision.complex if layout == 'interleaved' and output == 'complex' else
        precision.real }
    vlen: ${ gpufft.companion.item_length(int(points or size), ports) *
        (precision.complex_width if layout == 'interleaved' and output == 'complex' else 1) }
    multiplicity: ${ 2 if layout == 'split' and output == 'complex' else 1 }
-   domain: message
    id: error
    optional: true

asserts:
- ${ gpufft.companion.size_is_1_to_2_pow_27(size) }
- ${ band is None or len(band) == 2 }
- ${ band is None or not shift }
- ${ points is None or band is not None }
- ${ points is None or gpufft.companion.is_whole_number_in(points, 1, 2**27) }
- ${ sample_rate is None or sample_rate > 0 }
- ${ gpufft.companion.is_integer_in(stride, 0, 2**28) }
- ${ gpufft.companion.stride_holds_a_1d_frame(stride, size, size) }
- ${ gpufft.companion.names_in(window) <= {'hann', 'hamming', 'blackman', 'blackmanharris', 'flattop', 'rect'} }
- ${ gpufft.companion.window_is_a_name_or_fits_size(window, size) }
- ${ gpufft.companion.is_integer_in(batch_bytes, 0, 2**30) }

templates:
    imports: |-
        from gnuradio.fft import window
        from gnuradio import gpufft
    make: |-
        <% from gnuradio.gpufft.companion import code %>\
        gpufft.bluestein(
            ${size},
            band=${band or None},
            points=${code.integer(points)},
            sample_rate=${sample_rate or None},
            inverse=${inverse},
            window=${window or None},
            shift=${shift},
            norm="${norm}",
            output="${output}",
            precision="${precision}",
            ports="${ports}",
            layout="${layout}",
            stride=${stride if stride() else None},
            device=${device},
            batch_bytes=${batch_bytes})
    callbacks:
    - set_window(${window or None})
    - set_band(${band or None})
    - set_sample_rate(${sample_rate or None})

cpp_templates:
    includes: ['#include <gnuradio/gpufft/bluestein.h>', '#include <gnuradio/fft/window.h>']
    declarations: gpufft::bluestein::sptr ${id};
    make: |-
        <% from gnuradio.gpufft.companion import cpp %>\
        {
            gpufft::bluestein_options options;
        % if band() is not None:
            options.band = {${cpp.edges(band)}};
        % endif
            options.points = ${cpp.value(points)};
            options.sample_rate = ${cpp.value(sample_rate)};
            options.inverse = ${cpp.value(inverse)};
            options.window = ${cpp.window(window)};
            options.shift = ${cpp.value(shift)};
            options.norm = gpufft::norm::${norm};
            options.output = gpufft::output::${output};
            options.precision = gpufft::precision::${precision};
            options.ports = gpufft::ports::${ports};
            options.layout = gpufft::layout::${layout};
            options.stride = ${cpp.value(stride)};
            options.device = ${cpp.value(device)};
            options.batch_bytes = ${cpp.value(batch_bytes)};
            this->${id} = gpufft::bluestein::make(${cpp.value(size)}, options);
        }
    callbacks:
    - |-
        <% from gnuradio.gpufft.companion import cpp %>\
        set_window(${cpp.window(window)})
    - |-
        <% from gnuradio.gpufft.companion import cpp %>\
        set_band(${cpp.edges(band)})
    - |-
        <% from gnuradio.gpufft.companion import cpp %>\
        set_sample_rate(${cpp.value(sample_rate)})
    link: ['gnuradio::gnuradio-gpufft', 'gnuradio::gnuradio-fft']
    packages: [gnuradio-gpufft]

documentation: >-
    The Fourier transform of each frame by the chirp-z method, over all frequencies or
    zoomed in on a band.


    Band: (f0, f1), in hertz if there is a Sample Rate, and else in cycles per sample. Bin
    k is at f0 + k * (f1 - f0) / Points. It can change while running. None gives the whole
    transform, which alone can be shifted.


    Points: the bins across the band; None for Size. More points interpolate; only a
    larger Size resolves closer tones.


    Sample Rate: in hertz, such as samp_rate; None for a Band in cycles per sample. It can
    change while running.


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
