// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device/backend.h"

#include <memory>
#include <string>

namespace gr::gpufft::device::hip {

std::unique_ptr<backend::compiler> make_compiler();
std::unique_ptr<backend::context> make_context(int ordinal, const std::string& name);

} // namespace gr::gpufft::device::hip
