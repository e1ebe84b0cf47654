# SPDX-License-Identifier: GPL-3.0-or-later
# How everything is compiled.

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
# -O3 would slow the build, and gain nothing outside the CPU engine, which asks for it.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra)

find_program(CCACHE ccache)
if(CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

if(GPUFFT_SANITIZE)
    add_compile_options(-fsanitize=${GPUFFT_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer -O1 -g1)
    add_link_options(-fsanitize=${GPUFFT_SANITIZE})

    # Python is built without them, so their runtime must be preloaded, and with it the
    # C++ library whose exceptions it intercepts. Python frees little at exit.
    if(GPUFFT_SANITIZE MATCHES "(a)ddress|(t)hread")
        execute_process(
            COMMAND ${CMAKE_CXX_COMPILER}
                    -print-file-name=lib${CMAKE_MATCH_1}${CMAKE_MATCH_2}san.so
            OUTPUT_VARIABLE sanitizer_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
        set(GPUFFT_PYTHON_ENVIRONMENT
            "LD_PRELOAD=${sanitizer_runtime}:libstdc++.so.6 LSAN_OPTIONS=detect_leaks=0")
    endif()
endif()
