# SPDX-License-Identifier: GPL-3.0-or-later

add_executable(gpufft-tune fit.cc jobs.cc main.cc samples.cc sweep.cc)
target_link_libraries(gpufft-tune PRIVATE gpufft_core)
set_target_properties(gpufft-tune PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${GPUFFT_BUILD_BIN_DIR})
add_dependencies(gpufft-tune gpufft_backends)
