// SPDX-License-Identifier: GPL-3.0-or-later
#include "device/hip/cuda_libraries.h"

#include "device/environment.h"
#include "device/hip/vendor.h"

#include <dlfcn.h>

#include <filesystem>

// dlopen(), as these libraries must stay loaded until the process ends.
namespace gr::gpufft::device::hip {
namespace {

namespace fs = std::filesystem;

constexpr int versions_per_major = 1000;
constexpr int oldest_major = 11;

void* open_library(const std::string& file, const std::string& what)
{
    if (void* library = ::dlopen(file.c_str(), RTLD_NOW))
        return library;
    throw error(what + " does not load (" + ::dlerror() + ")");
}

void* symbol_in(void* library, const char* name, const std::string& what)
{
    if (void* symbol = ::dlsym(library, name))
        return symbol;
    throw error(what + " is too old: it lacks " + name);
}

std::vector<std::string> nvrtc_folders()
{
    auto folders = environment_list("LD_LIBRARY_PATH");
    for (const char* variable : { "CUDA_HOME", "CUDA_PATH" })
        if (const auto toolkit = environment(variable); !toolkit.empty())
            folders.insert(folders.end(), { toolkit + "/lib64", toolkit + "/lib" });
    if (const auto prefix = environment("CONDA_PREFIX"); !prefix.empty())
        folders.push_back(prefix + "/lib");
    folders.insert(folders.end(), { GPUFFT_NVRTC_FOLDER, "/usr/local/cuda/lib64" });
    return folders;
}

/// Empty if that version is not installed.
std::string find_nvrtc(int major)
{
    const auto name =
        "libnvrtc.so." + (major == oldest_major ? "11.2" : std::to_string(major));
    for (const fs::path folder : nvrtc_folders())
        if (std::error_code ignored; fs::is_regular_file(folder / name, ignored))
            return fs::absolute(folder / name);

    void* library = ::dlopen(name.c_str(), RTLD_NOW);
    Dl_info found = {};
    if (library && ::dladdr(::dlsym(library, "nvrtcVersion"), &found) != 0)
        return found.dli_fname;
    return {};
}

/// A driver loads machine code from any compiler of its own major version, or an older.
std::string choose_nvrtc()
{
    const int driver_major = vendor::driver_version() / versions_per_major;
    const int newest =
        driver_major > 0 ? driver_major : CUDA_VERSION / versions_per_major;
    for (int major = newest; major >= oldest_major; --major)
        if (auto file = find_nvrtc(major); !file.empty())
            return file;
    if (const auto newer = find_nvrtc(newest + 1); !newer.empty())
        throw error("the NVIDIA driver supports CUDA " + std::to_string(newest) +
                    ", and " + newer + " is newer: update the driver");
    throw error("NVIDIA's run-time compiler, libnvrtc.so." + std::to_string(newest) +
                " or older, was not found: install it, or set CUDA_HOME");
}

/// NVRTC loads its built-ins by bare name, which fails if its folder is not on the
/// loader's path, unless they are loaded already.
void* open_nvrtc()
{
    void* library = open_library(nvrtc_file(), "NVRTC");
    int major = 0;
    int minor = 0;
    reinterpret_cast<decltype(&nvrtcVersion)>(
        symbol_in(library, "nvrtcVersion", "NVRTC"))(&major, &minor);
    const auto builtins =
        fs::path(nvrtc_file())
            .replace_filename("libnvrtc-builtins.so." + std::to_string(major) + "." +
                              std::to_string(minor));
    ::dlopen(builtins.c_str(), RTLD_NOW);
    return library;
}

} // namespace

void* driver_symbol(const char* name)
{
    constexpr const char* what = "the NVIDIA driver";
    static void* const library = open_library("libcuda.so.1", what);
    return symbol_in(library, name, what);
}

void* nvrtc_symbol(const char* name)
{
    static void* const library = open_nvrtc();
    return symbol_in(library, name, "NVRTC");
}

const std::string& nvrtc_file()
{
    static const std::string file = choose_nvrtc();
    return file;
}

} // namespace gr::gpufft::device::hip
