# SPDX-License-Identifier: GPL-3.0-or-later
id: gpufft_reorder
label: GPU Reorder
category: '[GPU FFT]/Vector Operations'
flags: [python, cpp]

parameters:
-   id: size
    label: Size
    dtype: raw
    default: '1024'
-   id: op
    label: Operation
    dtype: enum
    default: reverse
    options: [reverse, transpose, bit_reverse]
    option_labels: [Reverse, Transpose, Bit Reverse]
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
    dtype: ${ precision.complex }
    vlen: ${ gpufft.companion.item_length(size, ports) * precision.complex_width }

outputs:
-   domain: stream
    dtype: ${ precision.complex }
    vlen: ${ gpufft.companion.item_length(size, ports) * precision.complex_width }
-   domain: message
    id: error
    optional: true

asserts:
- ${ gpufft.companion.size_is_1_to_2_pow_27(size) }
- ${ op != 'transpose' or len(size) == 2 }
- ${ op == 'transpose' or gpufft.companion.rank(size) == 1 }
- ${ op != 'bit_reverse' or bin(gpufft.companion.item_length(size, 'vector')).count('1') == 1 }
- ${ gpufft.companion.is_integer_in(batch_bytes, 0, 2**30) }

templates:
    imports: from gnuradio import gpufft
    make: |-
        gpufft.reorder(
            ${size},
            "${op}",
            precision="${precision}",
            ports="${ports}",
            device=${device},
            batch_bytes=${batch_bytes})

cpp_templates:
    includes: ['#include <gnuradio/gpufft/reorder.h>']
    declarations: gpufft::reorder::sptr ${id};
    make: |-
        <% from gnuradio.gpufft.companion import cpp %>\
        {
            gpufft::reorder_options options;
            options.precision = gpufft::precision::${precision};
            options.ports = gpufft::ports::${ports};
            options.device = ${cpp.value(device)};
            options.batch_bytes = ${cpp.value(batch_bytes)};
            this->${id} = gpufft::reorder::make(
                ${cpp.shape(size)}, gpufft::reorder_op::${op}, options);
        }
    link: ['gnuradio::gnuradio-gpufft']
    packages: [gnuradio-gpufft]

documentation: >-
    Reorders the elements of each complex vector. Between GPU FFT blocks on one device,
    the data stays on that device.


    Size: (rows, columns) of the input for Transpose, a power of two for Bit Reverse.


    Ports: Vector has one frame in each item; Stream has one sample, and needs no Stream
    to Vector.


    Precision: the numbers on the ports. f16 and bf16 travel as shorts, two for each
    complex sample.


    Device: auto (the first GPU, or else the CPU), gpu, gpu:N or cpu.


    Batch Bytes: the most data in flight; less for latency, more for throughput, 0 for the
    default.

file_format: 1
