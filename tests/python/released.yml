# SPDX-License-Identifier: GPL-3.0-or-later
# The interface of version 0.1.0. Nothing here changes; a later release adds its own.
# A parameter in Companion is its default, then its menu. The spectrum's sample_rate
# started as 1.0, which was a fault.
python:
  fft:
    arguments: size, *, inverse=False, window=None, shift=False, norm='backward', output='complex',
      algorithm='auto', axes=None, layout='interleaved', stride=None, precision='f32',
      ports='vector', device='auto', batch_bytes=0
    methods:
      set_window: [window]
  rfft:
    arguments: size, *, window=None, norm='backward', output='complex', algorithm='auto',
      axes=None, layout='interleaved', stride=None, precision='f32', ports='vector', device='auto',
      batch_bytes=0
    methods:
      set_window: [window]
  irfft:
    arguments: size, *, norm='backward', algorithm='auto', axes=None, layout='interleaved',
      stride=None, precision='f32', ports='vector', device='auto', batch_bytes=0
    methods: {}
  bluestein:
    arguments: size, *, inverse=False, window=None, shift=False, norm='backward', output='complex',
      points=None, band=None, layout='interleaved', stride=None, precision='f32', ports='vector',
      device='auto', batch_bytes=0
    methods:
      set_window: [window]
      set_band: [band]
  spectrum:
    arguments: size, input='cf32', window='hann', hop=None, average=1, detector='mean',
      scale='power', db=True, sample_rate=1.0, shift=True, alpha=None, reset_tag='', *,
      precision='f32', device='auto', batch_bytes=0
    methods:
      set_window: [window]
      set_average: [average]
      set_alpha: [alpha]
      set_sample_rate: [sample_rate]
  multiply:
    arguments: size, by=None, conjugate=False, *, precision='f32', ports='vector', device='auto',
      batch_bytes=0
    methods:
      set_by: [by]
  convolve:
    arguments: size, reference=None, correlate=False, output='complex', *, precision='f32',
      ports='vector', device='auto', batch_bytes=0
    methods:
      set_reference: [reference]
  reorder:
    arguments: size, op, *, precision='f32', ports='vector', device='auto', batch_bytes=0
    methods: {}
  convert:
    arguments: size, source, target, *, ports='vector', device='auto', batch_bytes=0
    methods: {}
  math:
    arguments: size, op, exponent=2.0, *, precision='f32', ports='vector', device='auto',
      batch_bytes=0
    methods:
      set_exponent: [exponent]
  identity:
    arguments: size, format='cf32', *, ports='vector', device='auto', batch_bytes=0
    methods: {}
  fft_vcc:
    arguments: fft_size, forward, window, shift=False, nthreads=1, *, device='auto', batch_bytes=0
    methods:
      set_window: [window]
      set_nthreads: [n]
      nthreads: []
  fft_vfc:
    arguments: fft_size, forward, window, shift=False, nthreads=1, *, device='auto', batch_bytes=0
    methods:
      set_window: [window]
      set_nthreads: [n]
      nthreads: []
  logpwrfft_c:
    arguments: sample_rate, fft_size, ref_scale, frame_rate, avg_alpha, average, win=None,
      shift=False, *, device='auto', batch_bytes=0
    methods:
      set_decimation: [decim]
      set_vec_rate: [vec_rate]
      set_sample_rate: [sample_rate]
      set_average: [average]
      set_avg_alpha: [avg_alpha]
      decimation: []
      frame_rate: []
      sample_rate: []
      average: []
      avg_alpha: []
  logpwrfft_f:
    arguments: sample_rate, fft_size, ref_scale, frame_rate, avg_alpha, average, win=None,
      shift=False, *, device='auto', batch_bytes=0
    methods:
      set_decimation: [decim]
      set_vec_rate: [vec_rate]
      set_sample_rate: [sample_rate]
      set_average: [average]
      set_avg_alpha: [avg_alpha]
      decimation: []
      frame_rate: []
      sample_rate: []
      average: []
      avg_alpha: []
  fft_filter_ccc:
    arguments: decimation, taps, nthreads=1, *, device='auto', batch_bytes=0
    methods:
      set_taps: [taps]
      taps: []
      decimation: []
      set_nthreads: [n]
      nthreads: []
  fft_filter_ccf:
    arguments: decimation, taps, nthreads=1, *, device='auto', batch_bytes=0
    methods:
      set_taps: [taps]
      taps: []
      decimation: []
      set_nthreads: [n]
      nthreads: []
  fft_filter_fff:
    arguments: decimation, taps, nthreads=1, *, device='auto', batch_bytes=0
    methods:
      set_taps: [taps]
      taps: []
      decimation: []
      set_nthreads: [n]
      nthreads: []
companion:
  gpufft_bluestein:
    parameters:
      size: ['1024']
      band: [None]
      points: [None]
      inverse: ['False']
      window: [None]
      shift: ['False']
      norm: &norm [backward, backward, ortho, forward, none]
      output: &output [complex, complex, magnitude, power, db]
      precision: &precision [f32, f32, f64, f16, bf16]
      ports: [vector, vector, stream]
      layout: [interleaved, interleaved, split]
      stride: ['0']
      device: [auto]
      batch_bytes: ['0']
    sinks: ['0']
    sources: ['0', error]
  gpufft_convert:
    parameters:
      size: ['1024']
      source: [ci16, cf32, cf64, cf16, cbf16, ci16, ci8, cu8, rf32, rf64, rf16, rbf16,
        ri16, ri8]
      target: &format [cf32, cf32, cf64, cf16, cbf16, ci16, ci8, cu8, rf32, rf64, rf16,
        rbf16, ri16, ri8]
      ports: [vector, vector, stream]
      device: [auto]
      batch_bytes: ['0']
    sinks: ['0']
    sources: ['0', error]
  gpufft_convolve:
    parameters:
      size: ['1024']
      reference: [None]
      correlate: ['False']
      output: *output
      precision: *precision
      ports: [vector, vector, stream]
      device: [auto]
      batch_bytes: ['0']
    sinks: ['0']
    sources: ['0', error]
  gpufft_fft:
    parameters:
      size: ['1024']
      inverse: ['False']
      window: [None]
      shift: ['False']
      norm: *norm
      output: *output
      precision: *precision
      ports: [vector, vector, stream]
      axes: [None]
      layout: [interleaved, interleaved, split]
      stride: ['0']
      algorithm: &algorithm [auto, auto, direct, radix2, radix4, mixed, rader, bluestein]
      device: [auto]
      batch_bytes: ['0']
    sinks: ['0']
    sources: ['0', error]
  gpufft_fft_filter_xxx:
    parameters:
      type: [ccc, ccc, ccf, fff]
      decim: ['1']
      taps: ['']
      samp_delay: ['0']
      nthreads: ['1']
      device: [auto]
      batch_bytes: ['0']
    sinks: ['0']
    sources: ['0']
  gpufft_fft_vxx:
    parameters:
      type: [complex, complex, float]
      fft_size: ['1024']
      forward: ['True', 'True', 'False']
      window: [window.blackmanharris(1024)]
      shift: ['True', 'True', 'False']
      nthreads: ['1']
      device: [auto]
      batch_bytes: ['0']
    sinks: ['0']
    sources: ['0']
  gpufft_identity:
    parameters:
      size: ['1024']
      format: *format
      ports: [vector, vector, stream]
      device: [auto]
      batch_bytes: ['0']
    sinks: []
    sources: ['0', error]
  gpufft_irfft:
    parameters:
      size: ['1024']
      norm: *norm
      precision: *precision
      ports: [vector, vector, stream]
      axes: [None]
      layout: [interleaved, interleaved, split]
      stride: ['0']
      algorithm: *algorithm
      device: [auto]
      batch_bytes: ['0']
    sinks: ['0']
    sources: ['0', error]
  gpufft_logpwrfft_x:
    parameters:
      type: [complex, complex, float]
      sample_rate: [samp_rate]
      fft_size: ['1024']
      ref_scale: ['2']
      frame_rate: ['30']
      average: ['False']
      avg_alpha: ['1.0']
      shift: ['False']
      device: [auto]
      batch_bytes: ['0']
    sinks: ['0']
    sources: ['0']
  gpufft_math:
    parameters:
      size: ['1024']
      op: [sqrt, exp, log, log1p, cos, sin, tanh, pow, sqrt, round, floor, ceil, erf,
        recip, length, normalize, add, subtract, multiply, divide, dot]
      exponent: ['2.0']
      precision: *precision
      ports: [vector, vector, stream]
      device: [auto]
      batch_bytes: ['0']
    sinks: ['0']
    sources: ['0', error]
  gpufft_multiply:
    parameters:
      size: ['1024']
      by: [None]
      conjugate: ['False']
      precision: *precision
      ports: [vector, vector, stream]
      device: [auto]
      batch_bytes: ['0']
    sinks: ['0']
    sources: ['0', error]
  gpufft_reorder:
    parameters:
      size: ['1024']
      op: [reverse, reverse, transpose, bit_reverse]
      precision: *precision
      ports: [vector, vector, stream]
      device: [auto]
      batch_bytes: ['0']
    sinks: ['0']
    sources: ['0', error]
  gpufft_rfft:
    parameters:
      size: ['1024']
      window: [None]
      norm: *norm
      output: *output
      precision: *precision
      ports: [vector, vector, stream]
      axes: [None]
      layout: [interleaved, interleaved, split]
      stride: ['0']
      algorithm: *algorithm
      device: [auto]
      batch_bytes: ['0']
    sinks: ['0']
    sources: ['0', error]
  gpufft_spectrum:
    parameters:
      size: ['1024']
      input: *format
      window: ['"hann"']
      hop: [None]
      average: ['1']
      detector: [mean, mean, max, min, 'mean,max', 'mean,min', 'max,min', 'mean,max,min']
      scale: [power, power, density]
      sample_rate: [samp_rate]
      db: ['True']
      shift: ['True']
      alpha: [None]
      reset_tag: ['']
      precision: *precision
      device: [auto]
      batch_bytes: ['0']
    sinks: ['0', reset]
    sources: ['0', error]
