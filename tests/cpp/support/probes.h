// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device/device.h"
#include "device/kernel_headers.h"

#include <cppunit/TestAssert.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

/// Helps to test the device layer.
namespace gr::gpufft::test {

/// The headers in tests/cpp/kernels, embedded by the build.
const device::header_map& kernel_headers();

inline constexpr int probe_threads = 64;

struct probe_arguments {
    const void* input;
    void* output;
};

inline device::kernel_spec probe(const std::string& type = "reverse_probe<64>",
                                 std::size_t shared_words = probe_threads)
{
    return { "probes.h",      type, probe_threads, 1, shared_words * sizeof(float),
             kernel_headers() };
}

inline std::vector<float> ramp(std::size_t length)
{
    std::vector<float> values(length);
    std::iota(values.begin(), values.end(), 0.0F);
    return values;
}

/// What reverse_probe makes of a ramp.
inline std::vector<float> reversed_ramp(std::size_t blocks)
{
    auto values = ramp(blocks * probe_threads);
    for (auto first = values.begin(); first != values.end(); first += probe_threads)
        std::reverse(first, first + probe_threads);
    return values;
}

/// Sends a ramp through a probe.
inline std::vector<float>
run_probe(device::device& gpu, const device::kernel_spec& spec, std::size_t blocks)
{
    auto values = ramp(blocks * probe_threads);
    const auto bytes = values.size() * sizeof(float);
    const auto kernel = gpu.load({ spec }).front();
    const auto input = gpu.allocate(bytes);
    const auto output = gpu.allocate(bytes);
    const auto stream = gpu.make_stream();
    const probe_arguments arguments{ input->data(), output->data() };
    try {
        stream->upload(input->data(), values.data(), bytes);
        stream->launch(*kernel, blocks, &arguments, sizeof arguments);
        stream->download(values.data(), output->data(), bytes);
        stream->synchronize();
    } catch (const device::error&) {
        stream->synchronize(); // What was queued still uses the buffers.
        throw;
    }
    return values;
}

template <class Exception = device::error, class Action>
void assert_throws(const std::string& expected_words, const Action& action)
{
    try {
        action();
    } catch (const Exception& thrown) {
        const std::string message = thrown.what();
        CPPUNIT_ASSERT_MESSAGE("'" + expected_words + "' is not in: " + message,
                               message.find(expected_words) != std::string::npos);
        return;
    }
    CPPUNIT_FAIL("nothing was thrown about '" + expected_words + "'");
}

/// Sets or, with null, removes an environment variable while it lives.
class scoped_variable
{
public:
    scoped_variable(const char* name, const char* value) : d_name(name)
    {
        if (const char* before = std::getenv(name))
            d_before = before;
        assign(value);
    }
    scoped_variable(const scoped_variable&) = delete;
    scoped_variable& operator=(const scoped_variable&) = delete;
    ~scoped_variable() { assign(d_before ? d_before->c_str() : nullptr); }

private:
    void assign(const char* value) const
    {
        value ? ::setenv(d_name, value, 1) : ::unsetenv(d_name);
    }

    const char* d_name;
    std::optional<std::string> d_before;
};

} // namespace gr::gpufft::test
