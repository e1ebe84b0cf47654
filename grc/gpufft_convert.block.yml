# SPDX-License-Identifier: GPL-3.0-or-later
id: gpufft_convert
label: GPU Convert
category: '[GPU FFT]/Vector Operations'
flags: [python, cpp]

parameters:
-   id: size
    label: Size
    dtype: int
    default: '1024'
-   id: source
    label: From
    dtype: enum
    default: ci16
    options: [cf32, cf64, cf16, cbf16, ci16, ci8, cu8, rf32, rf64, rf16, rbf16, ri16, ri8]
    option_attributes:
        port: [complex, fc64, short, short, sc16, sc8, sc8, float, f64, short, short, short,
            byte]
        width: [1, 1, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1]
-   id: target
    label: To
    dtype: enum
    default: cf32
    options: [cf32, cf64, cf16, cbf16, ci16, ci8, cu8, rf32, rf64, rf16, rbf16, ri16, ri8]
    option_attributes:
        port: [complex, fc64, short, short, sc16, sc8, sc8, float, f64, short, short, short,
            byte]
        width: [1, 1, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1]
-   id: ports
    label: Ports
    dtype: enum
    default: vector
    options: [vector, stream]
    option_labels: [Vector, Stream]
    hide: part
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
    dtype: ${ source.port }
    vlen: ${ gpufft.companion.item_length(size, ports) * source.width }

outputs:
-   domain: stream
    dtype: ${ target.port }
    vlen: ${ gpufft.companion.item_length(size, ports) * target.width }
-   domain: message
    id: error
    optional: true

asserts:
- ${ gpufft.companion.size_is_1_to_2_pow_27(size) }
- ${ gpufft.companion.is_integer_in(batch_bytes, 0, 2**30) }

templates:
    imports: from gnuradio import gpufft
    make: |-
        gpufft.convert(
            ${size},
            "${source}",
            "${target}",
            ports="${ports}",
            device=${device},
            batch_bytes=${batch_bytes})

cpp_templates:
    includes: ['#include <gnuradio/gpufft/convert.h>']
    declarations: gpufft::convert::sptr ${id};
    make: |-
        <% from gnuradio.gpufft.companion import cpp %>\
        {
            gpufft::convert_options options;
            options.ports = gpufft::ports::${ports};
            options.device = ${cpp.value(device)};
            options.batch_bytes = ${cpp.value(batch_bytes)};
            this->${id} = gpufft::convert::make(
                ${cpp.value(size)},
                gpufft::sample_format::${source},
                gpufft::sample_format::${target},
                options);
        }
    link: ['gnuradio::gnuradio-gpufft']
    packages: [gnuradio-gpufft]

documentation: >-
    Converts vectors between sample formats, by SigMF's names. Between GPU FFT blocks on
    one device, the data stays on that device.


    Full scale is 32768 for i16, 128 for i8, and 127.5 either side of 127.5 for u8.
    Integers round half to even and saturate. NaN is stored as 0, which in cu8 is negative
    full scale. Real to complex adds a zero, and complex to real keeps the real part.


    Ports: Vector has one frame in each item; Stream has one sample, and needs no Stream
    to Vector.


    Device: auto (the first GPU, or else the CPU), gpu, gpu:N or cpu.


    Batch Bytes: the most data in flight; less for latency, more for throughput, 0 for the
    default.

file_format: 1
