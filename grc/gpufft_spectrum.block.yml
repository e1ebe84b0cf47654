# SPDX-License-Identifier: GPL-3.0-or-later
id: gpufft_spectrum
label: GPU Spectrum
category: '[GPU FFT]'
flags: [python, cpp]

parameters:
-   id: size
    label: Size
    dtype: int
    default: '1024'
-   id: input
    label: Input
    dtype: enum
    default: cf32
    options: [cf32, cf64, cf16, cbf16, ci16, ci8, cu8, rf32, rf64, rf16, rbf16, ri16, ri8]
    option_attributes:
        port: [complex, fc64, short, short, sc16, sc8, sc8, float, f64, short, short, short,
            byte]
        width: [1, 1, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1]
-   id: window
    label: Window
    dtype: raw
    default: '"hann"'
    options: [None, '"hann"', '"hamming"', '"blackman"', '"blackmanharris"', '"flattop"']
    option_labels: [None, Hann, Hamming, Blackman, Blackman-Harris, Flat Top]
-   id: hop
    label: Hop
    dtype: raw
    default: None
    hide: ${ 'part' if hop is None else 'none' }
-   id: average
    label: Average
    dtype: int
    default: '1'
-   id: detector
    label: Detector
    dtype: enum
    default: mean
    options: [mean, max, min, 'mean,max', 'mean,min', 'max,min', 'mean,max,min']
-   id: scale
    label: Scale
    dtype: enum
    default: power
    options: [power, density]
    option_labels: [Power, Power per Hz]
# Power needs no rate, so a flowgraph without samp_rate takes the default as mere text.
-   id: has_samp_rate
    dtype: raw
    default: "'samp_rate' in globals()"
    hide: all
-   id: sample_rate
    label: Sample Rate
    dtype: ${ 'real' if has_samp_rate or scale == 'density' else 'string' }
    default: samp_rate
    hide: ${ 'part' if scale == 'power' else 'none' }
-   id: db
    label: Units
    dtype: bool
    default: 'True'
    options: ['False', 'True']
    option_labels: [Linear, dB]
-   id: shift
    label: Shift
    dtype: bool
    default: 'True'
    options: ['False', 'True']
    option_labels: ['No', 'Yes']
    hide: part
-   id: alpha
    label: Alpha
    dtype: raw
    default: None
    hide: ${ 'part' if alpha is None else 'none' }
-   id: reset_tag
    label: Reset Tag
    dtype: string
    hide: ${ 'part' if not reset_tag else 'none' }
-   id: precision
    label: Precision
    dtype: enum
    default: f32
    options: [f32, f64, f16, bf16]
    option_attributes:
        real: [float, f64, short, short]
    hide: ${ 'part' if precision == 'f32' else 'none' }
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
    dtype: ${ input.port }
    vlen: ${ input.width }
-   domain: message
    id: reset
    optional: true

outputs:
-   domain: stream
    dtype: ${ precision.real }
    vlen: ${ size if input.startswith('c') else size // 2 + 1 }
    multiplicity: ${ len(detector.split(',')) }
-   domain: message
    id: error
    optional: true

asserts:
- ${ gpufft.companion.size_is_1_to_2_pow_27(size) }
- ${ gpufft.companion.names_in(window) <= {'hann', 'hamming', 'blackman', 'blackmanharris', 'flattop', 'rect'} }
- ${ gpufft.companion.window_is_a_name_or_a_multiple_of_size(window, size) }
- ${ hop is None or gpufft.companion.is_whole_number_in(hop, 1, 2**48) }
- ${ gpufft.companion.is_integer_in(average, 1, 2**32) }
- ${ isinstance(sample_rate, str) or sample_rate > 0 }
- ${ alpha is None or 0 < alpha <= 1 }
- ${ gpufft.companion.is_integer_in(batch_bytes, 0, 2**30) }

templates:
    imports: |-
        from gnuradio.fft import window
        from gnuradio import gpufft
    make: |-
        <% from gnuradio.gpufft.companion import code %>\
        gpufft.spectrum(
            ${size},
            input="${input}",
            window=${window or None},
            hop=${code.integer(hop)},
            average=${average},
            detector=${tuple(str(detector).split(","))},
            scale="${scale}",
            sample_rate=${code.rate(sample_rate)},
            db=${db},
            shift=${shift},
            alpha=${alpha or None},
            reset_tag=${reset_tag},
            precision="${precision}",
            device=${device},
            batch_bytes=${batch_bytes})
    callbacks:
    - set_window(${window or None})
    - set_average(${average})
    - set_alpha(${alpha or None})
    - |-
        <% from gnuradio.gpufft.companion import code %>\
        set_sample_rate(${code.rate(sample_rate)})

cpp_templates:
    includes: ['#include <gnuradio/gpufft/spectrum.h>', '#include <gnuradio/fft/window.h>']
    declarations: gpufft::spectrum::sptr ${id};
    make: |-
        <% from gnuradio.gpufft.companion import cpp %>\
        {
            gpufft::spectrum_options options;
            options.input = gpufft::sample_format::${input};
            options.window = ${cpp.window(window)};
            options.hop = ${cpp.value(hop)};
            options.average = ${cpp.value(average)};
            options.detectors = {${", ".join("gpufft::detector::" + d for d in str(detector).split(","))}};
            options.scale = gpufft::scale::${scale};
            options.sample_rate = ${cpp.rate(sample_rate)};
            options.db = ${cpp.value(db)};
            options.shift = ${cpp.value(shift)};
            options.alpha = ${cpp.value(alpha)};
            options.reset_tag = ${cpp.value(reset_tag)};
            options.precision = gpufft::precision::${precision};
            options.device = ${cpp.value(device)};
            options.batch_bytes = ${cpp.value(batch_bytes)};
            this->${id} = gpufft::spectrum::make(${cpp.value(size)}, options);
        }
    callbacks:
    - |-
        <% from gnuradio.gpufft.companion import cpp %>\
        set_window(${cpp.window(window)})
    - |-
        <% from gnuradio.gpufft.companion import cpp %>\
        set_average(${cpp.value(average)})
    - |-
        <% from gnuradio.gpufft.companion import cpp %>\
        set_alpha(${cpp.value(alpha)})
    - |-
        <% from gnuradio.gpufft.companion import cpp %>\
        set_sample_rate(${cpp.rate(sample_rate)})
    link: ['gnuradio::gnuradio-gpufft', 'gnuradio::gnuradio-fft']
    packages: [gnuradio-gpufft]

documentation: >-
    Averaged power spectra of every sample of a stream, as SciPy's welch. One vector comes
    out for every Average frames: Size bins for complex input, Size // 2 + 1 for real.


    Input: the sample format, by SigMF's names. Integers (ci16, ci8, cu8) are converted on
    the device, and cross the bus faster than floats.


    Window: a name in quotes, a list or None. A list several times Size long makes a
    polyphase filter bank.


    Hop: samples from one frame to the next; None for Size, Size // 2 for 50% overlap.


    Detector: how an average's frames are combined, with one output for each.


    Scale: with Power a full-scale complex tone reads 0 dB; Power per Hz needs the Sample
    Rate.


    Alpha: smooths the mean from output to output, S = alpha * new + (1 - alpha) * S; None
    for no smoothing.


    Reset Tag: a tag with this key, such as rx_freq, drops the unfinished average, so that
    no output mixes two tunings. So does any message on the reset port.


    Window, Average, Alpha and Sample Rate can change while running.


    Device: auto (the first GPU, or else the CPU), gpu, gpu:N or cpu.


    Batch Bytes: the most data in flight; less for latency, more for throughput, 0 for the
    default.

file_format: 1
