# SPDX-License-Identifier: GPL-3.0-or-later
id: gpufft_fft_vxx
label: GPU FFT (drop-in)
category: '[GPU FFT]/Drop-in Replacements'
flags: [python, cpp]

parameters:
-   id: type
    label: Input Type
    dtype: enum
    options: [complex, float]
    option_attributes:
        fcn: [vcc, vfc]
    hide: part
-   id: fft_size
    label: FFT Size
    dtype: int
    default: '1024'
-   id: forward
    label: Forward/Reverse
    dtype: enum
    options: ['True', 'False']
    option_labels: [Forward, Reverse]
-   id: window
    label: Window
    dtype: real_vector
    default: window.blackmanharris(1024)
-   id: shift
    label: Shift
    dtype: enum
    options: ['True', 'False']
    option_labels: ['Yes', 'No']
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
    dtype: ${ type }
    vlen: ${ fft_size }

outputs:
-   domain: stream
    dtype: complex
    vlen: ${ fft_size }

asserts:
- ${ 1 <= fft_size <= 2**27 }
- ${ len(window) in (0, fft_size) or gpufft.companion.is_stock_default(window) }
- ${ abs(nthreads) < 2**31 }
- ${ gpufft.companion.is_integer_in(batch_bytes, 0, 2**30) }

templates:
    imports: |-
        from gnuradio import fft
        from gnuradio.fft import window
        from gnuradio import gpufft
    make: |-
        <% from gnuradio.gpufft.companion import drop_in_window %>\
        gpufft.fft_${type.fcn}(
            ${fft_size},
            ${forward},
            ${drop_in_window(window, fft_size)},
            ${shift},
            ${nthreads},
            device=${device},
            batch_bytes=${batch_bytes})
    callbacks:
    - |-
        <% from gnuradio.gpufft.companion import drop_in_window %>\
        set_window(${drop_in_window(window, fft_size)})

cpp_templates:
    includes: ['#include <gnuradio/gpufft/fft_v.h>', '#include <gnuradio/fft/window.h>']
    declarations: gpufft::fft_${type.fcn}::sptr ${id};
    make: |-
        <% from gnuradio.gpufft.companion import cpp, drop_in_window %>\
        {
            gpufft::block_options options;
            options.device = ${cpp.value(device)};
            options.batch_bytes = ${cpp.value(batch_bytes)};
            this->${id} = gpufft::fft_${type.fcn}::make(
                ${cpp.value(fft_size)},
                ${str(forward).lower()},
                ${cpp.stock_window(drop_in_window(window, fft_size)) or cpp.vector(window, "float")},
                ${str(shift).lower()},
                ${cpp.value(nthreads)},
                options);
        }
    callbacks:
    - |-
        <% from gnuradio.gpufft.companion import cpp, drop_in_window %>\
        set_window(${cpp.stock_window(drop_in_window(window, fft_size)) or cpp.vector(window, "float")})
    link: ['gnuradio::gnuradio-gpufft', 'gnuradio::gnuradio-fft']
    packages: [gnuradio-gpufft]

documentation: >-
    The unscaled Fourier transform of each vector. It takes the parameters of the stock
    FFT block and gives the same results: in a .grc file, put gpufft_ before the id
    fft_vxx.


    Window: FFT Size values, or blank for none. The default, window.blackmanharris(1024),
    follows FFT Size. It can change while running.


    Device: auto (the first GPU, or else the CPU), gpu, gpu:N or cpu.


    Batch Bytes: the most data in flight; less for latency, more for throughput, 0 for the
    default.

file_format: 1
