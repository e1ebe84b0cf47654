// SPDX-License-Identifier: GPL-3.0-or-later
#include "stream/pages.h"

#include "plan/factors.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

namespace gr::gpufft::stream {
namespace {

bool map_at(char* address, std::size_t bytes, int file)
{
    return mmap(
               address, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0) !=
           MAP_FAILED;
}

char* map_twice(std::size_t bytes)
{
    void* const range =
        mmap(nullptr, 2 * bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char* const start = static_cast<char*>(range);
    const int file = range != MAP_FAILED ? memfd_create("gpufft", MFD_CLOEXEC) : -1;
    const bool mapped = file >= 0 && ftruncate(file, static_cast<off_t>(bytes)) == 0 &&
                        map_at(start, bytes, file) && map_at(start + bytes, bytes, file);
    const int cause = errno;
    if (file >= 0) {
        close(file);
    }
    if (mapped) {
        return start;
    }
    if (range != MAP_FAILED) {
        munmap(range, 2 * bytes);
    }
    throw std::system_error(cause,
                            std::generic_category(),
                            "cannot map " + std::to_string(bytes) +
                                " bytes for a buffer");
}

} // namespace

pages::pages(std::size_t least_bytes)
    : d_bytes(
          plan::round_up(least_bytes, static_cast<std::size_t>(sysconf(_SC_PAGESIZE)))),
      d_data(map_twice(d_bytes))
{}

pages::~pages() { munmap(d_data, 2 * d_bytes); }

} // namespace gr::gpufft::stream
