title: gr-gpufft
version: 0.2.0
brief: GPU FFT blocks for GNU Radio, on AMD and NVIDIA
tags:
  - fft
  - spectrum
  - gpu
  - hip
  - cuda
author:
  - The gr-gpufft contributors
copyright_owner:
  - The gr-gpufft contributors
license: GPL-3.0-or-later
gr_supported_version:
  - "3.10"
description: |-
  Transforms of any size, fused spectrum analysis, FFT filters and vector operations on
  kernels that are specialised at run time. Data stays on the device between blocks.
  There are drop-in replacements for the stock blocks, and an FFTW engine for machines
  with no GPU.
file_format: 1
