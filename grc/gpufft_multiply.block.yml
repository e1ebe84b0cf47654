# SPDX-License-Identifier: GPL-3.0-or-later
id: gpufft_multiply
label: GPU Multiply
category: '[GPU FFT]/Vector Operations'
flags: [python, cpp]

parameters:
-   id: size
    label: Size
    dtype: int
    default: '1024'
-   id: by
    label: By
    dtype: raw
    default: None
-   id: conjugate
    label: Conjugate
    dtype: bool
    default: 'False'
    options: ['False', 'True']
    option_labels: ['No', 'Yes']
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
    multiplicity: ${ 2 if by is None else 1 }

outputs:
-   domain: stream
    dtype: ${ precision.complex }
    vlen: ${ gpufft.companion.item_length(size, ports) * precision.complex_width }
-   domain: message
    id: error
    optional: true

asserts:
- ${ gpufft.companion.size_is_1_to_2_pow_27(size) }
- ${ by is None or not hasattr(by, '__len__') or len(by) in (1, size) }
- ${ gpufft.companion.is_integer_in(batch_bytes, 0, 2**30) }

templates:
    imports: from gnuradio import gpufft
    make: |-
        gpufft.multiply(
            ${size},
            by=${by or None},
            conjugate=${conjugate},
            precision="${precision}",
            ports="${ports}",
            device=${device},
            batch_bytes=${batch_bytes})
    callbacks:
    - set_by(${by or None})

cpp_templates:
    includes: ['#include <gnuradio/gpufft/multiply.h>']
    declarations: gpufft::multiply::sptr ${id};
    make: |-
        <% from gnuradio.gpufft.companion import cpp %>\
        {
            gpufft::multiply_options options;
            options.by = ${cpp.vector(by, "std::complex<double>")};
            options.conjugate = ${cpp.value(conjugate)};
            options.precision = gpufft::precision::${precision};
            options.ports = gpufft::ports::${ports};
            options.device = ${cpp.value(device)};
            options.batch_bytes = ${cpp.value(batch_bytes)};
            this->${id} = gpufft::multiply::make(${cpp.value(size)}, options);
        }
    callbacks:
    - |-
        <% from gnuradio.gpufft.companion import cpp %>\
        set_by(${cpp.vector(by, "std::complex<double>")})
    link: ['gnuradio::gnuradio-gpufft']
    packages: [gnuradio-gpufft]

documentation: >-
    The product of complex vectors, element by element. Between GPU FFT blocks on one
    device, the data stays on that device.


    By: a number, or a list of Size numbers; it can change while running. None takes a
    second input instead.


    Conjugate: conjugates the second factor.


    Ports: Vector has one frame in each item; Stream has one sample, and needs no Stream
    to Vector.


    Precision: the numbers on the ports. f16 and bf16 travel as shorts, two for each
    complex sample.


    Device: auto (the first GPU, or else the CPU), gpu, gpu:N or cpu.


    Batch Bytes: the most data in flight; less for latency, more for throughput, 0 for the
    default.

file_format: 1
