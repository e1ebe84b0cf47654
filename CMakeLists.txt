# SPDX-License-Identifier: GPL-3.0-or-later
cmake_minimum_required(VERSION 3.18)
project(gr-gpufft VERSION 0.1.0 LANGUAGES CXX C
        DESCRIPTION "GPU FFT blocks for GNU Radio, on AMD and NVIDIA")

option(ENABLE_TESTING "Build the tests and the emulated device" ON)
option(ENABLE_CUDA "Build the NVIDIA back end if CUDA is installed" ON)
option(ENABLE_ROCM "Build the AMD back end if ROCm is installed" ON)
set(GPUFFT_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(GpufftCompiler)
include(GpufftDependencies)
include(GpufftLayout)
include(GpufftTargets)

enable_testing()
add_subdirectory(lib)
add_subdirectory(bench)
if(ENABLE_PYTHON)
    add_subdirectory(python/gpufft/bindings)
    add_subdirectory(python/gpufft)
    add_subdirectory(grc)
    add_subdirectory(examples)
endif()
if(ENABLE_TESTING)
    add_subdirectory(tests)
endif()
include(GpufftPackage)
