// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <pybind11/pybind11.h>

#include <functional>
#include <utility>

namespace gr::gpufft::python {

/// As pybind11's gil_scoped_release, but safe in a daemon thread while the program ends.
class released_gil
{
public:
    released_gil();
    ~released_gil();
    released_gil(const released_gil&) = delete;
    released_gil& operator=(const released_gil&) = delete;

private:
    PyThreadState* d_thread;
};

/// Keeps the library's static objects alive until no thread has a released_gil.
void finish_calls_before_exit();

/// Calls make() or a setter while other Python threads run, as it may compile kernels.
template <class Function, class... Values>
auto without_gil(Function function, Values&&... values)
{
    const released_gil released;
    return std::invoke(function, std::forward<Values>(values)...);
}

} // namespace gr::gpufft::python
