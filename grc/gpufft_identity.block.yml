# SPDX-License-Identifier: GPL-3.0-or-later
id: gpufft_identity
label: GPU Identity Source
category: '[GPU FFT]/Vector Operations'
flags: [python, cpp]

parameters:
-   id: size
    label: Size
    dtype: int
    default: '1024'
-   id: format
    label: Format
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

outputs:
-   domain: stream
    dtype: ${ format.port }
    vlen: ${ gpufft.companion.item_length(size, ports) * format.width }
-   domain: message
    id: error
    optional: true

asserts:
- ${ gpufft.companion.size_is_1_to_2_pow_27(size) }
- ${ gpufft.companion.is_integer_in(batch_bytes, 0, 2**30) }

templates:
    imports: from gnuradio import gpufft
    make: |-
        gpufft.identity(
            ${size},
            format="${format}",
            ports="${ports}",
            device=${device},
            batch_bytes=${batch_bytes})

cpp_templates:
    includes: ['#include <gnuradio/gpufft/identity.h>']
    declarations: gpufft::identity::sptr ${id};
    make: |-
        <% from gnuradio.gpufft.companion import cpp %>\
        {
            gpufft::identity_options options;
            options.format = gpufft::sample_format::${format};
            options.ports = gpufft::ports::${ports};
            options.device = ${cpp.value(device)};
            options.batch_bytes = ${cpp.value(batch_bytes)};
            this->${id} = gpufft::identity::make(${cpp.value(size)}, options);
        }
    link: ['gnuradio::gnuradio-gpufft']
    packages: [gnuradio-gpufft]

documentation: >-
    The rows of the identity matrix, over and over. Through GPU FFT they give the rows of
    the DFT matrix, which makes a transform easy to check.


    Format: the sample format, by SigMF's names.


    Ports: Vector has one frame in each item; Stream has one sample, and needs no Stream
    to Vector.


    Device: auto (the first GPU, or else the CPU), gpu, gpu:N or cpu.


    Batch Bytes: the most data in flight; less for latency, more for throughput, 0 for the
    default.

file_format: 1
