// SPDX-License-Identifier: GPL-3.0-or-later
#include "stream/ring_sizes.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer_reader.h>

namespace gr::gpufft::stream {
namespace {

constexpr long no_request = -1;

/// Null unless the port's max_output_buffer is just the size of its last ring.
buffer_sptr ring_on_record(gr::block& writer, int port)
{
    const block_detail_sptr ports = writer.detail();
    const bool is_recorded =
        ports && port < ports->noutputs() &&
        writer.max_output_buffer(port) == ports->output(port)->bufsize();
    return is_recorded ? ports->output(port) : nullptr;
}

void let_grow(const buffer_sptr& input, std::size_t batch)
{
    // A smaller ring than GNU Radio's usual one was really asked for.
    constexpr std::size_t usual_bytes = 64 << 10;
    const std::size_t items = input->bufsize();
    if (items > 2 * batch || (items + 1) * input->get_sizeof_item() <= usual_bytes) {
        return;
    }
    try {
        const block_sptr writer = input->link();
        for (int port = 0; writer->detail() && port < writer->detail()->noutputs();
             ++port) {
            if (ring_on_record(*writer, port) == input) {
                writer->set_max_output_buffer(port, no_request);
            }
        }
    } catch (const std::bad_weak_ptr&) { // NOLINT(bugprone-empty-catch)
        // The writer is gone, and its record with it.
    }
}

} // namespace

void ring_sizes::forget_earlier_runs(gr::block& owner, std::size_t input_batch)
{
    d_requested.resize(owner.output_signature()->max_streams(), no_request);
    for (int port = 0; port < static_cast<int>(d_requested.size()); ++port) {
        if (ring_on_record(owner, port)) {
            owner.set_max_output_buffer(port, d_requested[port]);
        }
        d_requested[port] = owner.max_output_buffer(port);
    }
    const block_detail_sptr ports = owner.detail();
    for (int port = 0; ports && port < ports->ninputs(); ++port) {
        if (const buffer_reader_sptr reader = ports->input(port)) {
            let_grow(reader->buffer(), input_batch);
        }
    }
}

} // namespace gr::gpufft::stream
