// SPDX-License-Identifier: GPL-3.0-or-later
#include "device/hip/vendor.h"

#include <dlfcn.h>

#include <limits>

namespace gr::gpufft::device::hip::vendor {
namespace {

/// An unsigned value in the code object's MessagePack metadata, or -1.
int metadata_value(const std::string& code, const std::string& key)
{
    constexpr int one_byte = 0xcc, two_bytes = 0xcd, four_bytes = 0xce;
    constexpr int largest_immediate = 0x7f;
    auto at = code.find(key);
    if (at == std::string::npos || at + key.size() + 1 + sizeof(int) > code.size())
        return -1;
    at += key.size();
    const auto next_byte = [&] { return static_cast<unsigned char>(code[at++]); };

    const int tag = next_byte();
    if (tag != one_byte && tag != two_bytes && tag != four_bytes)
        return tag <= largest_immediate ? tag : -1;
    unsigned value = 0;
    for (int bytes = 1 << (tag - one_byte); bytes > 0; --bytes)
        value = value << 8 | next_byte();
    return static_cast<int>(value);
}

} // namespace

const char* const name = "AMD";
// hipRTC promises no thread safety, and in ROCm 5.2 two compilations at once crash.
const bool compiles_in_parallel = false;

device_scope::device_scope(int ordinal) noexcept
{
    int current = 0;
    d_result = hipGetDevice(&current);
    if (d_result == hipSuccess && current != ordinal) {
        d_result = hipSetDevice(ordinal);
        d_previous = current;
    }
}

device_scope::~device_scope()
{
    if (d_previous >= 0)
        static_cast<void>(hipSetDevice(d_previous));
}

void describe(int ordinal, backend::description& description)
{
    hipDeviceProp_t properties = {};
    check(
        hipGetDeviceProperties(&properties, ordinal), name, "reading a device's limits");
    // Such as "gfx90a:sramecc+:xnack-". The compiler needs it whole.
    description.target = properties.gcnArchName;
    description.most_grid_threads = std::numeric_limits<std::uint32_t>::max();
    auto& limits = description.limits;
    limits.architecture = description.target.substr(0, description.target.find(':'));
    // What one block may use is a safe figure for a whole compute unit.
    limits.registers_per_processor = properties.regsPerBlock;
    limits.shared_bytes_per_block = properties.sharedMemPerBlock;
    limits.shared_bytes_per_processor = properties.sharedMemPerBlock;
    limits.cache_bytes = static_cast<std::size_t>(properties.l2CacheSize);
}

hipError_t
count_clusters(hipFunction_t /*function*/, const kernel_spec& /*spec*/, int& clusters)
{
    clusters = 0;
    return hipSuccess;
}

/// A kernel may use all that there is without asking.
hipError_t raise_limits(hipFunction_t /*function*/, const kernel_spec& /*spec*/)
{
    return hipSuccess;
}

/// What HIP calls the driver's version is not one. The runtime is what loads code.
int driver_version()
{
    int version = 0;
    return hipRuntimeGetVersion(&version) == hipSuccess ? version : 0;
}

std::string compiler_file()
{
    Dl_info found = {};
    if (::dladdr(reinterpret_cast<void*>(&hiprtcCompileProgram), &found) == 0)
        throw error("AMD's run-time compiler was not found");
    return found.dli_fname;
}

std::vector<std::string> compile_options() { return { "-std=c++17", "-O3" }; }

std::vector<std::string> version_options() { return {}; }

std::string target_option(const std::string& target)
{
    return "--gpu-architecture=" + target;
}

backend::binary take_binary(hiprtcProgram program, const std::string& /*log*/)
{
    std::size_t bytes = 0;
    check_compiler(hiprtcGetCodeSize(program, &bytes));
    std::string code(bytes, '\0');
    check_compiler(hiprtcGetCode(program, code.data()));
    return { code,
             metadata_value(code, ".vgpr_count"),
             metadata_value(code, ".private_segment_fixed_size") };
}

} // namespace gr::gpufft::device::hip::vendor
