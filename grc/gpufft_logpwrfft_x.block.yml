# SPDX-License-Identifier: GPL-3.0-or-later
id: gpufft_logpwrfft_x
label: GPU Log Power FFT
category: '[GPU FFT]/Drop-in Replacements'
flags: [python, cpp]

parameters:
-   id: type
    label: Input Type
    dtype: enum
    options: [complex, float]
    option_attributes:
        fcn: [c, f]
    hide: part
-   id: sample_rate
    label: Sample Rate
    dtype: real
    default: samp_rate
-   id: fft_size
    label: FFT Size
    dtype: int
    default: '1024'
-   id: ref_scale
    label: Reference Scale
    dtype: real
    default: '2'
-   id: frame_rate
    label: Frame Rate
    dtype: real
    default: '30'
-   id: average
    label: Average
    dtype: bool
    default: 'False'
    options: ['False', 'True']
    option_labels: ['Off', 'On']
-   id: avg_alpha
    label: Average Alpha
    dtype: real
    default: '1.0'
-   id: shift
    label: FFT Shift
    dtype: bool
    default: 'False'
    options: ['False', 'True']
    option_labels: ['Off', 'On']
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
    dtype: ${ type }

outputs:
-   domain: stream
    dtype: float
    vlen: ${ fft_size }

asserts:
- ${ 1 <= fft_size <= 2**27 }
- ${ frame_rate != 0 }
- ${ ref_scale > 0 }
- ${ not average or 0 <= avg_alpha <= 1 }
- ${ gpufft.companion.is_integer_in(batch_bytes, 0, 2**30) }

templates:
    imports: from gnuradio import gpufft
    make: |-
        gpufft.logpwrfft_${type.fcn}(
            sample_rate=${sample_rate},
            fft_size=${fft_size},
            ref_scale=${ref_scale},
            frame_rate=${frame_rate},
            avg_alpha=${avg_alpha},
            average=${average},
            shift=${shift},
            device=${device},
            batch_bytes=${batch_bytes})
    callbacks:
    - set_sample_rate(${sample_rate})
    - set_vec_rate(${frame_rate})
    - set_avg_alpha(${avg_alpha})
    - set_average(${average})

cpp_templates:
    includes: ['#include <gnuradio/gpufft/logpwrfft.h>']
    declarations: gpufft::logpwrfft_${type.fcn}::sptr ${id};
    make: |-
        <% from gnuradio.gpufft.companion import cpp %>\
        {
            gpufft::block_options options;
            options.device = ${cpp.value(device)};
            options.batch_bytes = ${cpp.value(batch_bytes)};
            this->${id} = gpufft::logpwrfft_${type.fcn}::make(
                ${cpp.value(sample_rate)},
                ${cpp.value(fft_size)},
                ${cpp.value(ref_scale)},
                ${cpp.value(frame_rate)},
                ${cpp.value(avg_alpha)},
                ${cpp.value(average)},
                {},
                ${cpp.value(shift)},
                options);
        }
    callbacks:
    - |-
        <% from gnuradio.gpufft.companion import cpp %>\
        set_sample_rate(${cpp.value(sample_rate)})
    - |-
        <% from gnuradio.gpufft.companion import cpp %>\
        set_vec_rate(${cpp.value(frame_rate)})
    - |-
        <% from gnuradio.gpufft.companion import cpp %>\
        set_avg_alpha(${cpp.value(avg_alpha)})
    - |-
        <% from gnuradio.gpufft.companion import cpp %>\
        set_average(${cpp.value(average)})
    link: ['gnuradio::gnuradio-gpufft']
    packages: [gnuradio-gpufft]

documentation: >-
    Power in dB of Frame Rate frames a second, with a Blackman-Harris window. It takes the
    parameters of the stock Log Power FFT block and gives the same results: in a .grc
    file, put gpufft_ before the id logpwrfft_x.


    Like the stock block it ignores the frames in between. GPU Spectrum averages all of
    them.


    Reference Scale: the peak-to-peak amplitude that the levels refer to.


    Average Alpha: with Average on, S = alpha * new + (1 - alpha) * S.


    Device: auto (the first GPU, or else the CPU), gpu, gpu:N or cpu.


    Batch Bytes: the most data in flight; less for latency, more for throughput, 0 for the
    default.

file_format: 1
