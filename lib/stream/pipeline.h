// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "stream/operation.h"
#include "stream/route.h"

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

namespace gr::gpufft::stream {

/// A chunk as it lies in the scheduler's rings.
struct chunk {
    cut size;
    engine::batch host;            ///< Its taken items and its outputs.
    std::uint64_t first_taken = 0; ///< Offsets in the stream.
    std::uint64_t first_output = 0;
};

/// Runs an operation's chunks and finishes them, in order.
class pipeline
{
public:
    virtual ~pipeline() = default;

    /// One route for each port.
    virtual void open(std::vector<route> inputs, std::vector<route> outputs) = 0;
    /// At most limits().depth may be unfinished. 'tags' are as for operation::run().
    virtual void submit(const chunk& work, std::vector<tag_t>& tags) = 0;
    virtual bool oldest_is_done() = 0;
    /// Waits until its results are with their readers. 'rings' is where they belong now.
    virtual void finish_oldest(const engine::batch& rings) = 0;
    /// Waits for the device, drops the unfinished chunks and lets go of the rings. Does
    /// so even if it throws, unless that is a device::timeout.
    virtual void close() = 0;

    std::uint64_t bytes_uploaded() const { return d_uploaded; }
    std::uint64_t bytes_downloaded() const { return d_downloaded; }

protected:
    void count_bytes(std::size_t uploaded, std::size_t downloaded)
    {
        d_uploaded += uploaded;
        d_downloaded += downloaded;
    }

private:
    std::atomic<std::uint64_t> d_uploaded{ 0 };
    std::atomic<std::uint64_t> d_downloaded{ 0 };
};

/// The kind that suits the operation's device.
std::unique_ptr<pipeline> make_pipeline(std::shared_ptr<operation> work);

} // namespace gr::gpufft::stream
