# SPDX-License-Identifier: GPL-3.0-or-later
# find_package(gnuradio-gpufft) gives the target gnuradio::gnuradio-gpufft.

if(NOT TARGET gnuradio::gnuradio-runtime)
    include(CMakeFindDependencyMacro)
    find_dependency(Gnuradio 3.10)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/gnuradio-gpufftTargets.cmake)
