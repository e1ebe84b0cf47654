// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "noise.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer.h>
#include <gnuradio/gpufft/block.h>
#include <gnuradio/io_signature.h>
#include <gnuradio/sync_block.h>
#include <gnuradio/top_block.h>

#include <atomic>
#include <chrono>
#include <thread>

/// The two ends of a measured flowgraph, and what runs it.
namespace gr::gpufft::bench {

using clock = std::chrono::steady_clock;
using seconds = std::chrono::duration<double>;

/// Fills its ring with noise once and then only moves the pointer, as a radio that
/// delivers by DMA would. The noise is valid as floats and as integers alike.
class free_source : public gr::sync_block
{
public:
    explicit free_source(int item_bytes)
        : gr::sync_block("free_source",
                         io_signature::make(0, 0, 0),
                         io_signature::make(1, 1, item_bytes))
    {}

    bool start() override
    {
        const auto ring = detail()->output(0);
        auto* numbers = static_cast<float*>(ring->write_pointer());
        const std::size_t count =
            ring->bufsize() * ring->get_sizeof_item() / sizeof(float);
        for (std::size_t i = 0; i < count; ++i) {
            numbers[i] = noise<float>(i);
        }
        return true;
    }

    int work(int items,
             gr_vector_const_void_star& /* inputs */,
             gr_vector_void_star& /* outputs */) override
    {
        return items;
    }
};

class counting_sink : public gr::sync_block
{
public:
    explicit counting_sink(int item_bytes)
        : gr::sync_block("counting_sink",
                         io_signature::make(1, 1, item_bytes),
                         io_signature::make(0, 0, 0))
    {}

    std::uint64_t items() const { return d_items; }

    int work(int items,
             gr_vector_const_void_star& /* inputs */,
             gr_vector_void_star& /* outputs */) override
    {
        d_items += items;
        return items;
    }

private:
    std::atomic<std::uint64_t> d_items{ 0 };
};

using block_chain = std::vector<gr::block_sptr>;

/// Blocks in a row, which run for as long as this lives.
class running_chain
{
public:
    explicit running_chain(block_chain blocks) : d_blocks(std::move(blocks))
    {
        for (std::size_t i = 1; i < d_blocks.size(); ++i) {
            d_graph->connect(d_blocks[i - 1], 0, d_blocks[i], 0);
        }
        d_graph->start();
    }
    running_chain(const running_chain&) = delete;
    running_chain& operator=(const running_chain&) = delete;
    ~running_chain()
    {
        d_graph->stop();
        d_graph->wait();
    }

    /// Sleeps for 'period' until done(). Throws if a block fails.
    template <class Done>
    void wait_until(seconds period, const Done& done) const
    {
        do {
            std::this_thread::sleep_for(period);
            for (const auto& each : d_blocks) {
                const auto ours = std::dynamic_pointer_cast<gpufft::block>(each);
                if (ours && !ours->error().empty()) {
                    throw std::runtime_error(ours->error());
                }
            }
        } while (!done());
    }

private:
    block_chain d_blocks;
    gr::top_block_sptr d_graph = gr::make_top_block("bench");
};

} // namespace gr::gpufft::bench
