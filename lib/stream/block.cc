// SPDX-License-Identifier: GPL-3.0-or-later
#include "device/registry.h"
#include "plan/factors.h"
#include "stream/driver.h"
#include "stream/edges.h"

#include <gnuradio/buffer_double_mapped.h>
#include <gnuradio/gpufft/block.h>
#include <gnuradio/gpufft/devices.h>
#include <gnuradio/io_signature.h>

#include <algorithm>
#include <mutex>

namespace gr::gpufft {
namespace {

io_signature::sptr signature(const stream::side& all, buffer_type type)
{
    const int ports = static_cast<int>(all.ports);
    return io_signature::make(
        ports, ports, ports != 0 ? static_cast<int>(all.item_bytes) : 0, type);
}

} // namespace

std::vector<std::string> devices() { return device::available(); }

block::block(const std::string& name, const std::shared_ptr<stream::operation>& work)
    : gr::block(name,
                signature(work->frames().input, buffer_double_mapped::type),
                signature(work->frames().output, stream::ring_type())),
      d_driver(std::make_unique<stream::driver>(*this, work))
{
    if (const std::string& why = work->place().why_cpu; !why.empty()) {
        static std::once_flag said;
        std::call_once(said, [&] { d_logger->warn("running on the CPU: {:s}", why); });
    }
}

block::~block() = default;

std::string block::device() const
{
    const auto& gpu = d_driver->work().place().gpu;
    return gpu ? gpu->name() : "cpu";
}

std::string block::plan() const { return d_driver->work().plan(); }

std::string block::error() const { return d_driver->error(); }

std::uint64_t block::bytes_uploaded() const { return d_driver->line().bytes_uploaded(); }

std::uint64_t block::bytes_downloaded() const
{
    return d_driver->line().bytes_downloaded();
}

bool block::check_topology(int /*ninputs*/, int /*noutputs*/)
{
    d_driver->ask_for_large_rings();
    return true;
}

bool block::start()
{
    d_driver->start();
    return true;
}

bool block::stop()
{
    d_driver->stop();
    return true;
}

int block::fixed_rate_ninput_to_noutput(int ninput)
{
    const stream::geometry& frames = d_driver->work().frames();
    return static_cast<int>(ninput / frames.input.frame_items *
                            frames.output.frame_items);
}

int block::fixed_rate_noutput_to_ninput(int noutput)
{
    const stream::geometry& frames = d_driver->work().frames();
    return static_cast<int>(plan::divide_up(noutput, frames.output.frame_items) *
                            frames.input.frame_items);
}

void block::forecast(int /*noutput_items*/, gr_vector_int& ninput_items_required)
{
    std::fill(ninput_items_required.begin(),
              ninput_items_required.end(),
              d_driver->items_needed());
}

int block::general_work(int noutput_items,
                        gr_vector_int& ninput_items,
                        gr_vector_const_void_star& input_items,
                        gr_vector_void_star& output_items)
{
    const int available = ninput_items.empty() ? 0
                                               : *std::min_element(ninput_items.begin(),
                                                                   ninput_items.end());
    return d_driver->advance(static_cast<std::size_t>(noutput_items),
                             static_cast<std::size_t>(available),
                             input_items,
                             output_items);
}

} // namespace gr::gpufft
