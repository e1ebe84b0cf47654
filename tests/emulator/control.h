// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device/modules.h"

#include <dlfcn.h>

#include <cstdint>
#include <stdexcept>
#include <string>

/// Lets a test inject faults into the emulated devices and read their counters, which all
/// three share. docs/testing.md lists the names.
namespace gr::gpufft::test::emulator {

template <class... Arguments>
std::int64_t call(const std::string& function, const char* name, Arguments... arguments)
{
    device::load_module("emulator");
    static void* const module =
        ::dlopen(device::module_file("emulator").c_str(), RTLD_NOW);
    const auto result = reinterpret_cast<std::int64_t (*)(const char*, Arguments...)>(
        ::dlsym(module, ("gpufft_emulator_" + function).c_str()))(name, arguments...);
    if (result < 0)
        throw std::logic_error(std::string("the emulator has no ") + name);
    return result;
}

inline constexpr std::int64_t always = -1;

/// Fails the nth call of a kind from now on, counted from 1, and those right after it.
inline void fail(const std::string& kind, std::int64_t nth = 1, std::int64_t times = 1)
{
    call("fail", kind.c_str(), nth, times);
}

inline void set(const std::string& setting, std::int64_t value)
{
    call("set", setting.c_str(), value);
}

inline std::int64_t count(const std::string& counter)
{
    return call("count", counter.c_str());
}

/// Drops planned faults, ends hangs, and restores settings and all but the live counters.
inline void reset() { call("reset", ""); }

} // namespace gr::gpufft::test::emulator
