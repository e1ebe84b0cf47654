// SPDX-License-Identifier: GPL-3.0-or-later
#include "stream/edges.h"

#include "plan/factors.h"
#include "stream/driver.h"
#include "stream/pins.h"
#include "stream/ring.h"

#include <gnuradio/buffer_double_mapped.h>
#include <gnuradio/buffer_reader.h>

#include <algorithm>

namespace gr::gpufft::stream {
namespace {

struct ring_factory {
    static buffer_sptr make_buffer(int least_items,
                                   std::size_t item_bytes,
                                   std::uint64_t downstream_lcm_items,
                                   std::uint32_t downstream_multiple,
                                   const block_sptr& writer,
                                   const block_sptr& owner)
    {
        const driver* const ours = driver::of(*writer);
        if (ours == nullptr) {
            // Another block has copied the signature of one of ours.
            return buffer_double_mapped::type.make_buffer(least_items,
                                                          item_bytes,
                                                          downstream_lcm_items,
                                                          downstream_multiple,
                                                          writer,
                                                          owner);
        }
        // The scheduler offers half a ring at most.
        const operation& work = ours->work();
        std::size_t items = 2 * work.limits().output.batch;
        if (const long cap = writer->max_output_buffer(0); cap > 0) {
            items = std::min(items, static_cast<std::size_t>(cap));
        }
        const std::size_t frame = work.frames().output.frame_items;
        items = std::max({ items, 2 * frame, static_cast<std::size_t>(least_items) });
        return std::make_shared<ring>(plan::round_up(items, frame),
                                      item_bytes,
                                      downstream_lcm_items,
                                      downstream_multiple,
                                      writer);
    }
};

bool runs_on(const gr::block& neighbour, const device::device& gpu)
{
    const driver* const ours = driver::of(neighbour);
    return ours != nullptr && ours->work().place().gpu.get() == &gpu;
}

/// Other kinds of buffer may move their items while the device is at them.
std::shared_ptr<void> pin(const buffer_sptr& any, device::device& gpu)
{
    char* const start = const_cast<char*>(any->base());
    if (const auto* const ours = dynamic_cast<const ring*>(any.get())) {
        return share_pin(gpu, any, start, ours->mapped_bytes());
    }
    if (dynamic_cast<const buffer_double_mapped*>(any.get()) != nullptr) {
        return share_pin(gpu, any, start, any->get_sizeof_item() * any->bufsize() * 2);
    }
    return nullptr;
}

} // namespace

buffer_type ring_type()
{
    static const buftype<buffer_double_mapped, ring_factory> type;
    return type;
}

route input_route(const buffer_sptr& input, device::device& gpu)
{
    auto* const ours = dynamic_cast<ring*>(input.get());
    if (ours != nullptr && runs_on(*input->link(), gpu)) {
        return { ours->mirror_on(gpu), false, nullptr };
    }
    return { nullptr, true, pin(input, gpu) };
}

route output_route(const buffer_sptr& output, device::device& gpu)
{
    route way{ nullptr, false, nullptr };
    // A reader with a buffer type of its own has replaced our ring.
    auto* const ours = dynamic_cast<ring*>(output.get());
    for (std::size_t index = 0; index < output->nreaders(); ++index) {
        if (ours != nullptr && runs_on(*output->reader(index)->link(), gpu)) {
            way.resident = ours->mirror_on(gpu);
        } else {
            way.through_host = true;
        }
    }
    if (way.through_host) {
        way.pin = pin(output, gpu);
    }
    return way;
}

} // namespace gr::gpufft::stream
