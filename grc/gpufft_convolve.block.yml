# SPDX-License-Identifier: GPL-3.0-or-later
id: gpufft_convolve
label: GPU Convolve
category: '[GPU FFT]/Vector Operations'
flags: [python, cpp]

parameters:
-   id: size
    label: Size
    dtype: int
    default: '1024'
-   id: reference
    label: Reference
    dtype: raw
    default: None
-   id: correlate
    label: Operation
    dtype: bool
    default: 'False'
    options: ['False', 'True']
    option_labels: [Convolve, Correlate]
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
    multiplicity: ${ 2 if reference is None else 1 }

outputs:
-   domain: stream
    dtype: ${ precision.complex if output == 'complex' else precision.real }
    vlen: ${ gpufft.companion.item_length(size, ports) * (precision.complex_width if output
        == 'complex' else 1) }
-   domain: message
    id: error
    optional: true

asserts:
- ${ gpufft.companion.size_is_1_to_2_pow_27(size) }
- ${ reference is None or len(reference) == size }
- ${ gpufft.companion.is_integer_in(batch_bytes, 0, 2**30) }

templates:
    imports: from gnuradio import gpufft
    make: |-
        gpufft.convolve(
            ${size},
            reference=${reference or None},
            correlate=${correlate},
            output="${output}",
            precision="${precision}",
            ports="${ports}",
            device=${device},
            batch_bytes=${batch_bytes})
    callbacks:
    - set_reference(${reference or None})

cpp_templates:
    includes: ['#include <gnuradio/gpufft/convolve.h>']
    declarations: gpufft::convolve::sptr ${id};
    make: |-
        <% from gnuradio.gpufft.companion import cpp %>\
        {
            gpufft::convolve_options options;
            options.reference = ${cpp.vector(reference, "std::complex<double>")};
            options.correlate = ${cpp.value(correlate)};
            options.output = gpufft::output::${output};
            options.precision = gpufft::precision::${precision};
            options.ports = gpufft::ports::${ports};
            options.device = ${cpp.value(device)};
            options.batch_bytes = ${cpp.value(batch_bytes)};
            this->${id} = gpufft::convolve::make(${cpp.value(size)}, options);
        }
    callbacks:
    - |-
        <% from gnuradio.gpufft.companion import cpp %>\
        set_reference(${cpp.vector(reference, "std::complex<double>")})
    link: ['gnuradio::gnuradio-gpufft']
    packages: [gnuradio-gpufft]

documentation: >-
    The circular convolution of complex vectors, ifft(fft(a) * fft(b)), or their
    correlation, ifft(fft(a) * conj(fft(b))). To filter a stream, use GPU FFT Filter.


    Reference: b, as a list of Size numbers; it can change while running. None takes b
    from a second input.


    Ports: Vector has one frame in each item; Stream has one sample, and needs no Stream
    to Vector.


    Precision: the numbers on the ports. f16 and bf16 travel as shorts, two for each
    complex sample.


    Device: auto (the first GPU, or else the CPU), gpu, gpu:N or cpu.


    Batch Bytes: the most data in flight; less for latency, more for throughput, 0 for the
    default.

file_format: 1
