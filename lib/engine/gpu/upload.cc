// SPDX-License-Identifier: GPL-3.0-or-later
#include "engine/gpu/upload.h"

namespace gr::gpufft::engine {

std::unique_ptr<device::memory>
upload_table(device::device& gpu, const void* host, std::size_t bytes)
{
    auto table = gpu.allocate(bytes);
    const auto stream = gpu.make_stream();
    stream->upload(table->data(), host, bytes);
    try {
        stream->synchronize();
    } catch (const device::timeout&) {
        // A hung device may yet write the table, so its memory is never reused.
        [[maybe_unused]] const auto* abandoned = table.release();
        throw;
    }
    return table;
}

} // namespace gr::gpufft::engine
