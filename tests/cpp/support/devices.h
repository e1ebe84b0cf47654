// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device/device.h"

#include <memory>
#include <string>
#include <vector>

namespace gr::gpufft::test {

/// The names in GPUFFT_TEST_DEVICES, by default cpu, emulator and gpu. A GPU that was
/// not asked for and is absent is reported as skipped; any other absence is an error.
const std::vector<std::string>& device_names();

/// The same devices, less the CPU.
std::vector<std::shared_ptr<device::device>> gpu_devices();

} // namespace gr::gpufft::test
