// SPDX-License-Identifier: GPL-3.0-or-later
#include "support/devices.h"

#include "device/environment.h"
#include "device/registry.h"
#include "support/skip.h"

namespace gr::gpufft::test {
namespace {

std::vector<std::string> find_device_names()
{
    auto names = device::environment_list("GPUFFT_TEST_DEVICES", ',');
    if (!names.empty())
        return names;
    names = { "cpu", "emulator" };
    try {
        device::select("gpu");
        names.emplace_back("gpu");
    } catch (const device::error& absent) {
        skip_part(std::string("the tests on a GPU: ") + absent.what());
    }
    return names;
}

} // namespace

const std::vector<std::string>& device_names()
{
    static const auto names = find_device_names();
    return names;
}

std::vector<std::shared_ptr<device::device>> gpu_devices()
{
    std::vector<std::shared_ptr<device::device>> devices;
    for (const auto& name : device_names())
        if (auto chosen = device::select(name).chosen)
            devices.push_back(std::move(chosen));
    return devices;
}

} // namespace gr::gpufft::test
