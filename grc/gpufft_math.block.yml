# SPDX-License-Identifier: GPL-3.0-or-later
id: gpufft_math
label: GPU Math
category: '[GPU FFT]/Vector Operations'
flags: [python, cpp]

parameters:
-   id: size
    label: Size
    dtype: int
    default: '1024'
-   id: op
    label: Function
    dtype: enum
    default: sqrt
    options: [exp, log, log1p, cos, sin, tanh, pow, sqrt, round, floor, ceil, erf, recip,
        length, normalize, add, subtract, multiply, divide, dot]
-   id: exponent
    label: Exponent
    dtype: real
    default: '2.0'
    hide: ${ 'none' if op == 'pow' else 'all' }
-   id: precision
    label: Precision
    dtype: enum
    default: f32
    options: [f32, f64, f16, bf16]
    option_attributes:
        real: [float, f64, short, short]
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
    dtype: ${ precision.real }
    vlen: ${ gpufft.companion.item_length(size, ports) }
    multiplicity: ${ 2 if op in ('add', 'subtract', 'multiply', 'divide', 'dot') else 1 }

outputs:
-   domain: stream
    dtype: ${ precision.real }
    vlen: ${ 1 if op in ('length', 'dot') else gpufft.companion.item_length(size, ports) }
-   domain: message
    id: error
    optional: true

asserts:
- ${ gpufft.companion.size_is_1_to_2_pow_27(size) }
- ${ gpufft.companion.is_integer_in(batch_bytes, 0, 2**30) }

templates:
    imports: from gnuradio import gpufft
    make: |-
        gpufft.math(
            ${size},
            "${op}",
            exponent=${exponent},
            precision="${precision}",
            ports="${ports}",
            device=${device},
            batch_bytes=${batch_bytes})
    callbacks:
    - set_exponent(${exponent})

cpp_templates:
    includes: ['#include <gnuradio/gpufft/math.h>']
    declarations: gpufft::math::sptr ${id};
    make: |-
        <% from gnuradio.gpufft.companion import cpp %>\
        {
            gpufft::math_options options;
            options.exponent = ${cpp.value(exponent)};
            options.precision = gpufft::precision::${precision};
            options.ports = gpufft::ports::${ports};
            options.device = ${cpp.value(device)};
            options.batch_bytes = ${cpp.value(batch_bytes)};
            this->${id} = gpufft::math::make(
                ${cpp.value(size)}, gpufft::math_op::${op}, options);
        }
    callbacks:
    - |-
        <% from gnuradio.gpufft.companion import cpp %>\
        set_exponent(${cpp.value(exponent)})
    link: ['gnuradio::gnuradio-gpufft']
    packages: [gnuradio-gpufft]

documentation: >-
    A function of real vectors. Between GPU FFT blocks on one device, the data stays on
    that device.


    add, subtract, multiply, divide and dot take two inputs. length and dot give one
    number for each vector; normalize scales it to unit length. The rest work element by
    element; round goes half to even.


    Exponent: for pow. It can change while running.


    Ports: Vector has one frame in each item; Stream has one sample, and needs no Stream
    to Vector.


    Precision: the numbers on the ports. f16 and bf16 travel as shorts.


    Device: auto (the first GPU, or else the CPU), gpu, gpu:N or cpu.


    Batch Bytes: the most data in flight; less for latency, more for throughput, 0 for the
    default.

file_format: 1
