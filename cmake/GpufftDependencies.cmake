# SPDX-License-Identifier: GPL-3.0-or-later
# What the module needs, GPU toolkits aside.

# This also sets PYTHON_EXECUTABLE to the interpreter that GNU Radio was built for,
# which is often not the first python3 on the path.
find_package(Gnuradio "3.10" REQUIRED COMPONENTS fft blocks)
find_package(Boost 1.69 REQUIRED COMPONENTS filesystem)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3f fftw3 fftw3l)

if(ENABLE_PYTHON)
    find_package(pybind11 REQUIRED)
endif()
