// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <string>

/// Finds NVIDIA's libraries on the machine that we run on. Each call throws error if its
/// library or symbol is missing.
namespace gr::gpufft::device::hip {

void* driver_symbol(const char* name);
void* nvrtc_symbol(const char* name);

/// The newest NVRTC whose code the driver can load. Where it can, it finds the file
/// without loading it, which would take longer than loading a cached kernel does.
const std::string& nvrtc_file();

} // namespace gr::gpufft::device::hip
