# SPDX-License-Identifier: GPL-3.0-or-later
id: gpufft_fft_filter_xxx
label: GPU FFT Filter
category: '[GPU FFT]/Drop-in Replacements'
flags: [python, cpp]

parameters:
-   id: type
    label: Type
    dtype: enum
    options: [ccc, ccf, fff]
    option_labels: [Complex with Complex Taps, Complex with Real Taps, Float with Real Taps]
    option_attributes:
        port: [complex, complex, float]
        taps: [complex_vector, float_vector, float_vector]
        tap: [gr_complex, float, float]
    hide: part
-   id: decim
    label: Decimation
    dtype: int
    default: '1'
-   id: taps
    label: Taps
    dtype: ${ type.taps }
-   id: samp_delay
    label: Sample Delay
    dtype: int
    default: '0'
    hide: part
-   id: nthreads
    label: Num. Threads
    dtype: int
    default: '1'
    hide: all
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
    dtype: ${ type.port }

outputs:
-   domain: stream
    dtype: ${ type.port }

asserts:
- ${ 1 <= decim <= 2**24 }
- ${ 1 <= len(taps) <= 2**24 }
- ${ 0 <= samp_delay < 2**32 }
- ${ abs(nthreads) < 2**31 }
- ${ gpufft.companion.is_integer_in(batch_bytes, 0, 2**30) }

templates:
    imports: |-
        from gnuradio import filter
        from gnuradio.filter import firdes
        from gnuradio import gpufft
    make: |-
        gpufft.fft_filter_${type}(
            ${decim},
            ${taps},
            ${nthreads},
            device=${device},
            batch_bytes=${batch_bytes})
        self.${id}.declare_sample_delay(${samp_delay})
    callbacks:
    - set_taps(${taps})

cpp_templates:
    includes: ['#include <gnuradio/gpufft/fft_filter.h>']
    declarations: gpufft::fft_filter_${type}::sptr ${id};
    make: |-
        <% from gnuradio.gpufft.companion import cpp %>\
        {
            gpufft::block_options options;
            options.device = ${cpp.value(device)};
            options.batch_bytes = ${cpp.value(batch_bytes)};
            this->${id} = gpufft::fft_filter_${type}::make(
                ${cpp.value(decim)},
                ${cpp.vector(taps, type.tap)},
                ${cpp.value(nthreads)},
                options);
            this->${id}->declare_sample_delay(${cpp.value(samp_delay)});
        }
    callbacks:
    - |-
        <% from gnuradio.gpufft.companion import cpp %>\
        set_taps(${cpp.vector(taps, type.tap)})
    link: ['gnuradio::gnuradio-gpufft']
    packages: [gnuradio-gpufft]

documentation: >-
    A decimating FIR filter by fast convolution. It takes the parameters of the stock FFT
    Filter block and gives the same results: in a .grc file, put gpufft_ before the id
    fft_filter_xxx.


    Taps: they can change while running, in number too, without a gap in the output.


    Sample Delay: how many input samples later the tags are placed, usually half the taps.


    Device: auto (the first GPU, or else the CPU), gpu, gpu:N or cpu.


    Batch Bytes: the most data in flight; less for latency, more for throughput, 0 for the
    default.

file_format: 1
