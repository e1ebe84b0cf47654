// SPDX-License-Identifier: GPL-3.0-or-later
#include "gil.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <thread>

namespace gr::gpufft::python {
namespace {

std::atomic<int> calls_in_progress{ 0 };

PyThreadState* begin_call()
{
    ++calls_in_progress;
    return PyEval_SaveThread();
}

} // namespace

released_gil::released_gil() : d_thread(begin_call()) {}

released_gil::~released_gil()
{
    --calls_in_progress;
    try {
        PyEval_RestoreThread(d_thread);
    } catch (...) {
        // An interpreter that is ending unwinds each thread that asks for the GIL. Out of
        // a destructor that would abort the process, so the thread stays here.
        for (;;) {
            pause();
        }
    }
}

void finish_calls_before_exit()
{
    // A forked child has none of the threads that were counted.
    pthread_atfork(nullptr, nullptr, [] { calls_in_progress = 0; });
    Py_AtExit([] {
        while (calls_in_progress > 0) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    });
}

} // namespace gr::gpufft::python
