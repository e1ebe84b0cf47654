# SPDX-License-Identifier: GPL-3.0-or-later
# The program that `gr-gpufft bench` runs.

add_executable(gr-gpufft-bench
    flowgraphs.cc fused_spectrum.cc job.cc link.cc main.cc reference.cc
    responsiveness.cc transforms.cc vector_operations.cc workbench.cc)
target_link_libraries(gr-gpufft-bench
    PRIVATE gpufft_blocks gpufft_core gnuradio::gnuradio-blocks gnuradio::gnuradio-filter)
gpufft_embed_headers(gr-gpufft-bench kernels bench::kernel_headers)

if(ENABLE_CUDA)
    find_package(CUDAToolkit QUIET)
endif()
# Only the headers: the libraries are loaded at run time.
if(TARGET CUDA::cufft)
    target_sources(gr-gpufft-bench PRIVATE cufft_peer.cc)
    target_include_directories(gr-gpufft-bench SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
    set_source_files_properties(cufft_peer.cc PROPERTIES
        COMPILE_DEFINITIONS GPUFFT_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
    message(STATUS "The benchmark compares with cuFFT")
else()
    target_sources(gr-gpufft-bench PRIVATE cufft_absent.cc)
    message(STATUS "The benchmark goes without cuFFT, as CUDA is off or lacks it")
endif()

set_target_properties(gr-gpufft-bench PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${GPUFFT_BUILD_BIN_DIR})
gpufft_install_target(gr-gpufft-bench ${CMAKE_INSTALL_BINDIR})
