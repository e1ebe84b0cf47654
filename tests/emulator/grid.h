// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device/backend.h"
#include "prelude/kernel_link.h"

#include <string>

namespace gr::gpufft::emulator {

/// Runs a launch's clusters in index order on the calling thread, and their threads as
/// fibers. Throws device::error for a divergent barrier or a misaligned access. An access
/// out of bounds ends the process, with a line that names the kernel and the thread.
void run_grid(const kernel_link& kernel,
              const device::kernel_spec& spec,
              device::backend::launch_shape shape,
              const void* argument);

} // namespace gr::gpufft::emulator
