// SPDX-License-Identifier: GPL-3.0-or-later
#include "stream/tag_mover.h"

#include <algorithm>
#include <limits>

namespace gr::gpufft::stream {

namespace {

std::vector<pmt::pmt_t> interned(const std::vector<std::string>& keys)
{
    std::vector<pmt::pmt_t> symbols(keys.size());
    std::transform(keys.begin(), keys.end(), symbols.begin(), pmt::intern);
    return symbols;
}

bool has_equal_ports(const geometry& ports)
{
    const std::size_t items = ports.output_multiple();
    return !ports.has_uneven_outputs() &&
           std::all_of(ports.inputs.begin(), ports.inputs.end(), [&](const port& each) {
               return each.items == items;
           });
}

} // namespace

tag_mover::tag_mover(const tag_rules& rules,
                     const plan::framing& cuts,
                     const geometry& ports)
    : d_reset_keys(interned(rules.reset_keys)),
      d_to_nearest(rules.to_nearest),
      d_keeps_items(!rules.is_bounded && cuts.hop == 1 && has_equal_ports(ports)),
      d_due(rules.is_bounded ? due_tags(d_reset_keys) : due_tags())
{}

bool tag_mover::resets(const tag_t& tag) const
{
    return std::count(d_reset_keys.begin(), d_reset_keys.end(), tag.key) != 0;
}

std::vector<placed_tag>
tag_mover::move(std::vector<ticked_tag> tags, const framer& frames, const cut& chunk)
{
    for (ticked_tag& next : tags) {
        d_later.emplace_back(frames.frame_of(next.tick, d_to_nearest), std::move(next));
    }
    std::vector<placed_tag> placed;
    for (std::size_t result = 0; result < chunk.results; ++result) {
        make_due(frames.end_frame_of(result));
        if (!d_due.empty()) {
            for (ticked_tag& due : d_due.release()) {
                due.tag.offset = d_keeps_items ? due.tag.offset : 0;
                placed.push_back({ std::move(due.tag), result });
            }
        } else if (d_later.empty()) {
            break;
        }
    }
    make_due(frames.frames() + chunk.frames + 1);
    return placed;
}

void tag_mover::restart() { make_due(std::numeric_limits<std::uint64_t>::max()); }

void tag_mover::make_due(std::uint64_t end_frame)
{
    for (; !d_later.empty() && d_later.front().first < end_frame; d_later.pop_front()) {
        d_due.add(std::move(d_later.front().second));
    }
}

} // namespace gr::gpufft::stream
