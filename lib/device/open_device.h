// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device/backend.h"

#include <memory>
#include <string>

namespace gr::gpufft::device {

/// One of a module's devices. Throws error if it, or its compiler, is not usable.
std::shared_ptr<device>
open_device(backend::module& module, int ordinal, const std::string& name);

} // namespace gr::gpufft::device
