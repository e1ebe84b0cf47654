# SPDX-License-Identifier: GPL-3.0-or-later
# A project of a user's, which knows only the installation.
cmake_minimum_required(VERSION 3.18)
project(downstream CXX C)

find_package(Gnuradio 3.10 REQUIRED COMPONENTS blocks)
find_package(gnuradio-gpufft REQUIRED)

add_executable(flowgraph flowgraph.cc)
target_link_libraries(flowgraph gnuradio::gnuradio-gpufft gnuradio::gnuradio-blocks)
