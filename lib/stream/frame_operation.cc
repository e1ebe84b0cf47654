// SPDX-License-Identifier: GPL-3.0-or-later
#include "stream/frame_operation.h"

#include <algorithm>

namespace gr::gpufft::stream {

frame_operation::frame_operation(const block_options& options,
                                 const geometry& frames,
                                 plan::frame_request request,
                                 std::size_t padding)
    : operation(options, frames),
      d_request(std::move(request)),
      d_processor(place().engine->make(d_request)),
      d_padding(padding)
{
    d_next.put(d_processor);
    if (const auto* const transform = std::get_if<plan::transform_request>(&d_request)) {
        d_is_direct_sum = transform->algorithm == algorithm::direct;
    }
}

std::size_t frame_operation::items_needed(bool ended) const
{
    return frames().input.frame_items - (ended ? d_padding : 0);
}

cut frame_operation::next(const offer& given)
{
    if (auto newest = d_next.newest(); newest != d_processor) {
        retire(std::exchange(d_processor, std::move(newest)));
    }
    const std::size_t in = frames().input.frame_items;
    const std::size_t out = frames().output.frame_items;
    std::size_t count = given.room / out;
    if (frames().input.ports == 0) {
        return { 0, 0, count * out };
    }
    if (d_took_last_frame) {
        return { given.available, 0, 0 };
    }
    const std::size_t whole = (given.available + (given.ended ? d_padding : 0)) / in;
    count = std::min({ count, whole, given.most_taken / in });
    return { 0, std::min(count * in, given.available), count * out };
}

void frame_operation::run(const cut& chunk, engine::batch data, std::vector<tag_t>& tags)
{
    const std::size_t in = frames().input.frame_items;
    const std::size_t out = frames().output.frame_items;
    data.frames = chunk.produced / out;
    data.first_frame = d_frames_done;
    if (data.frames == 0) {
        return;
    }
    d_processor->run(data);
    d_frames_done += data.frames;
    d_took_last_frame = chunk.taken % in != 0;
    if (in != out) {
        for (tag_t& tag : tags) {
            tag.offset = tag.offset / in * out;
        }
    }
}

} // namespace gr::gpufft::stream
