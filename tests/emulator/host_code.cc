// SPDX-License-Identifier: GPL-3.0-or-later
#include "host_code.h"

#include "faults.h"
#include "grid.h"

#include <dlfcn.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace gr::gpufft::emulator {
namespace {

namespace fs = std::filesystem;

class scratch_folder
{
public:
    scratch_folder()
    {
        std::error_code ignored;
        std::string name = fs::temp_directory_path(ignored) / "gpufft-emulator-XXXXXX";
        if (!::mkdtemp(name.data()))
            throw device::error("the emulator cannot make " + name);
        d_path = name;
    }
    scratch_folder(const scratch_folder&) = delete;
    scratch_folder& operator=(const scratch_folder&) = delete;
    ~scratch_folder()
    {
        std::error_code ignored;
        fs::remove_all(d_path, ignored);
    }

    const fs::path& path() const { return d_path; }

    fs::path write(const std::string& name, const std::string& contents) const
    {
        std::ofstream(d_path / name, std::ios::binary) << contents;
        return d_path / name;
    }

    std::string read(const std::string& name) const
    {
        std::ostringstream contents;
        contents << std::ifstream(d_path / name, std::ios::binary).rdbuf();
        return contents.str();
    }

private:
    fs::path d_path;
};

std::string options()
{
    std::string text =
        "-std=c++17 -O1 -w -pipe -fPIC -fvisibility=hidden -fno-exceptions "
        "-fno-rtti -fno-asynchronous-unwind-tables -fno-math-errno "
        "-fno-strict-aliasing -fno-threadsafe-statics "
        "-fsanitize=alignment -fno-sanitize-recover=alignment";
#ifdef __x86_64__
    if (__builtin_cpu_supports("fma"))
        text += " -mfma -mf16c";
#endif
    return text;
}

class host_compiler final : public device::backend::compiler
{
public:
    /// While a fault is planned nothing is in the cache, so that the fault is reached.
    std::string identity() override
    {
        auto text = GPUFFT_HOST_COMPILER " " __VERSION__ " " + options() +
                    std::to_string(planned_fault("compile"));
        for (const auto& [name, header] : prelude_headers())
            text += header;
        return text;
    }

    device::backend::binary compile(const device::backend::translation_unit& text,
                                    const std::string& /*target*/) override
    {
        enter("compile", "emulator");
        const scratch_folder folder;
        for (const auto* headers : { &text.headers, &prelude_headers() })
            for (const auto& [name, header] : *headers)
                folder.write(name, header);
        folder.write("kernel.cc",
                     "#include \"builtins.h\"\n" + text.source +
                         "#include \"exports.h\"\n");

        // A sanitizer that the tests preload must not check the compiler.
        const std::string compiler = "'" GPUFFT_HOST_COMPILER "' ";
        const auto command = "unset LD_PRELOAD; cd '" + folder.path().string() +
                             "' && exec 2>log && " + compiler + options() +
                             " -c kernel.cc && " + compiler +
                             "-shared -nostdlib -s kernel.o -o kernel.so -lm -lc -lgcc";
        // Unlike system(), this leaves Ctrl-C working.
        // NOLINTNEXTLINE(bugprone-command-processor)
        FILE* const child = ::popen(command.c_str(), "re");
        if (!child || ::pclose(child) != 0)
            throw device::error(folder.read("log"));
        return { folder.read("kernel.so") };
    }
};

} // namespace

std::unique_ptr<device::backend::compiler> make_host_compiler()
{
    return std::make_unique<host_compiler>();
}

host_kernel::host_kernel(const std::string& code, device::kernel_spec spec)
    : d_spec(std::move(spec))
{
    const scratch_folder folder;
    void* library = ::dlopen(folder.write("kernel.so", code).c_str(), RTLD_NOW);
    if (!library)
        throw device::error(std::string("loading a kernel failed: ") + ::dlerror());
    d_library.reset(library, ::dlclose);
    d_link =
        reinterpret_cast<kernel_link (*)()>(::dlsym(library, "gpufft_kernel_link"))();
}

void host_kernel::run(device::backend::launch_shape shape, const void* argument)
{
    const std::lock_guard lock(d_mutex);
    run_grid(d_link, d_spec, shape, argument);
}

} // namespace gr::gpufft::emulator
