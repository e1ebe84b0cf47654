// SPDX-License-Identifier: GPL-3.0-or-later
#include "stream/filter_operation.h"

#include "plan/formats.h"

#include <algorithm>

namespace gr::gpufft::stream {
namespace {

geometry geometry_of(const plan::filter_request& request)
{
    // Each chunk ends in a part-filled FFT block, so it should hold several of them.
    constexpr std::size_t lengths_per_chunk = 16;
    const std::size_t bytes = plan::traits(request.format).bytes;
    return { { 1, bytes, request.decimation },
             { 1, bytes, 1 },
             lengths_per_chunk * request.taps.size() };
}

} // namespace

filter_operation::filter_operation(const block_options& options,
                                   const plan::filter_request& request)
    : operation(options, geometry_of(request)), d_format(request.format)
{
    set_taps(request.taps);
}

void filter_operation::set_taps(plan::complex_vector taps)
{
    engine::engine& maker = *place().engine;
    plan::filter_request request{ d_format, std::move(taps), decimation() };
    auto processor = maker.make(request);
    carry history(
        maker, frames().input.item_bytes, request.taps.size() - 1, limits().input.chunk);
    d_next.put(std::make_shared<filter>(
        filter{ std::move(request.taps), std::move(processor), std::move(history) }));
}

cut filter_operation::next(const offer& given)
{
    const std::size_t count =
        std::min(std::min(given.available, given.most_taken) / decimation(), given.room);
    return { 0, count * decimation(), count };
}

void filter_operation::run(const cut& chunk, engine::batch data, std::vector<tag_t>& tags)
{
    if (auto newest = d_next.newest(); newest != d_filter) {
        const auto old = std::exchange(d_filter, std::move(newest));
        retire(old);
        d_filter->history.fill(d_filter->taps.size() - 1, old ? &old->history : nullptr);
    }
    data.inputs[0] = d_filter->history.join(data.inputs[0], chunk.taken);
    data.frames = chunk.produced;
    d_filter->processor->run(data);
    d_filter->history.keep_last(d_filter->taps.size() - 1);

    // To the nearest output. The scheduler has added the declared sample delay.
    for (tag_t& tag : tags) {
        tag.offset = (tag.offset + decimation() / 2) / decimation();
    }
}

} // namespace gr::gpufft::stream
