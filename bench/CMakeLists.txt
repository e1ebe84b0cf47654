# SPDX-License-Identifier: GPL-3.0-or-later
# The program that `gr-gpufft bench` and the soak of `gr-gpufft selftest` run.

# What runs and checks kernels, apart so that it can be tested.
add_library(gpufft_workbench STATIC
    channel_workloads.cc checked_work.cc compared_workloads.cc fused_spectrum.cc job.cc
    reference.cc user_workloads.cc workbench.cc workload.cc)
target_link_libraries(gpufft_workbench PUBLIC gpufft_core)
target_include_directories(gpufft_workbench PUBLIC .)
gpufft_embed_headers(gpufft_workbench kernels bench::kernel_headers)

# The same for flowgraphs.
add_library(gpufft_timed_flowgraphs STATIC
    channel_flowgraphs.cc expected.cc expected_channels.cc expected_persistence.cc
    flowgraphs.cc throughput.cc)
target_link_libraries(gpufft_timed_flowgraphs PUBLIC
    gpufft_blocks gpufft_workbench gnuradio::gnuradio-blocks gnuradio::gnuradio-filter)

add_executable(gr-gpufft-bench kernel_trial.cc link.cc main.cc responsiveness.cc soak.cc)
target_link_libraries(gr-gpufft-bench PRIVATE gpufft_timed_flowgraphs)

if(ENABLE_CUDA)
    find_package(CUDAToolkit QUIET)
endif()
# Only the headers: the libraries are loaded at run time.
if(TARGET CUDA::cufft)
    set(peers cuda_context.cc cufft_callbacks.cc cufft_peer.cc vkfft_peer.cc)
    target_sources(gpufft_workbench PRIVATE ${peers})
    target_include_directories(gpufft_workbench SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
    set_source_files_properties(${peers} PROPERTIES
        COMPILE_DEFINITIONS GPUFFT_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
    message(STATUS "The benchmark compares with cuFFT")
    find_path(VKFFT_INCLUDE_DIR vkFFT.h PATH_SUFFIXES vkFFT)
else()
    target_sources(gpufft_workbench PRIVATE peers_absent.cc)
    message(STATUS "The benchmark goes without cuFFT, as CUDA is off or lacks it")
endif()

# A compiler with a root of its own, such as conda's, cannot include from /usr/include.
unset(VKFFT_IS_VISIBLE CACHE)
if(TARGET CUDA::cufft AND VKFFT_INCLUDE_DIR)
    include(CheckCXXSourceCompiles)
    set(CMAKE_REQUIRED_INCLUDES ${VKFFT_INCLUDE_DIR})
    check_cxx_source_compiles([[
        #if __has_include(<vkFFT.h>)
        int main() {}
        #endif]] VKFFT_IS_VISIBLE)
    if(NOT VKFFT_IS_VISIBLE)
        message(STATUS "The benchmark goes without VkFFT, as the compiler finds no "
                       "vkFFT.h in ${VKFFT_INCLUDE_DIR}")
    endif()
endif()

# VkFFT calls CUDA's libraries by name, so it is in a module that is loaded after them.
if(VKFFT_IS_VISIBLE)
    gpufft_add_backend(vkfft vkfft_module.cc)
    target_include_directories(gpufft_vkfft SYSTEM
        PRIVATE ${VKFFT_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS})
    # Its code generator is slow to optimise, and is not timed.
    target_compile_options(gpufft_vkfft PRIVATE -O0 -U_FORTIFY_SOURCE)
    set_target_properties(gpufft_vkfft PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/${GPUFFT_BACKEND_SUBDIR})
    install(TARGETS gpufft_vkfft
            DESTINATION ${CMAKE_INSTALL_LIBDIR}/${GPUFFT_BACKEND_SUBDIR})
    message(STATUS "The benchmark compares with VkFFT, from ${VKFFT_INCLUDE_DIR}")
endif()

set_target_properties(gr-gpufft-bench PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${GPUFFT_BUILD_BIN_DIR})
gpufft_install_target(gr-gpufft-bench ${CMAKE_INSTALL_BINDIR})
