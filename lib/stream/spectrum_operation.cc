// SPDX-License-Identifier: GPL-3.0-or-later
#include "stream/spectrum_operation.h"

#include "plan/formats.h"

#include <algorithm>
#include <limits>

namespace gr::gpufft::stream {
namespace {

/// From here on, a chunk for each frame costs less than uploading the gaps between them.
constexpr std::size_t wide_gap_bytes = 256 << 10;

geometry geometry_of(const spectrum_operation::settings& initial)
{
    const plan::spectrum_request& request = initial.request;
    const std::size_t bins = request.one_sided ? request.size / 2 + 1 : request.size;
    const std::size_t bin_bytes =
        plan::traits(plan::real_format(request.precision)).bytes;
    const std::size_t length = request.window.size();
    return { { 1, plan::traits(request.input).bytes, std::min(initial.hop, length) },
             { request.detectors.size(), bins * bin_bytes, 1 },
             length };
}

} // namespace

spectrum_operation::spectrum_operation(const block_options& options,
                                       settings initial,
                                       const std::string& reset_tag)
    : operation(options, geometry_of(initial)),
      d_reset_key(reset_tag.empty() ? nullptr : pmt::intern(reset_tag)),
      d_due_tags({ d_reset_key })
{
    auto first = make_averaging(initial);
    d_current = std::make_shared<const revision>(
        revision{ std::move(initial), std::move(first) });
    d_next.put(d_current);
    d_gap = d_current->wanted.gap_first ? hop() - length() : 0;
}

std::shared_ptr<spectrum_operation::averaging>
spectrum_operation::make_averaging(const settings& wanted) const
{
    engine::engine& maker = *place().engine;
    auto averager = maker.make(wanted.request);
    std::string plan = averager->plan();
    carry unfinished(maker,
                     frames().input.item_bytes,
                     wanted.request.window.size() - 1,
                     limits().input.chunk);
    return std::make_shared<averaging>(
        averaging{ std::move(averager), std::move(unfinished), std::move(plan), wanted });
}

void spectrum_operation::revise(const std::function<void(settings&)>& edit)
{
    const std::lock_guard lock(d_revising);
    auto revised = std::make_shared<revision>(*d_next.newest());
    const std::size_t old_length = revised->wanted.request.window.size();
    edit(revised->wanted);
    if (revised->wanted.request.window.size() != old_length) {
        revised->state = make_averaging(revised->wanted);
    }
    d_next.put(std::move(revised));
}

void spectrum_operation::adopt(std::shared_ptr<const revision> newest)
{
    const auto old = std::exchange(d_current, std::move(newest));
    if (old->state != d_current->state) {
        retire(old->state);
        restart();
    }
    const settings& wanted = d_current->wanted;
    const settings applied = std::exchange(state().applied, wanted);
    if (wanted.request.window != applied.request.window) {
        state().averager->set_window(wanted.request.window);
    }
    if (wanted.request.alpha != applied.request.alpha) {
        state().averager->set_alpha(wanted.request.alpha);
    }
    if (wanted.request.average != applied.request.average) {
        state().averager->set_average(wanted.request.average);
        d_averaged = 0;
    }
    if (wanted.gap_first && wanted.hop != applied.hop &&
        state().unfinished_frames.size() == 0) {
        // Counts the frames to drop afresh, from the next frame boundary.
        d_gap = d_gap % length() + hop() - length();
    }
}

void spectrum_operation::restart()
{
    state().averager->reset();
    state().unfinished_frames.clear();
    d_gap = 0;
    d_averaged = 0;
    make_due(std::numeric_limits<std::uint64_t>::max());
}

double spectrum_operation::input_items_per_frame() const
{
    const auto newest = d_next.newest();
    return static_cast<double>(newest->wanted.hop) *
           static_cast<double>(newest->wanted.request.average);
}

void spectrum_operation::make_due(std::uint64_t end_frame)
{
    for (; !d_later_tags.empty() && d_later_tags.front().offset < end_frame;
         d_later_tags.pop_front()) {
        d_due_tags.add(std::move(d_later_tags.front()));
    }
}

/// Obeys a reset tag on the first sample, which is harmless to repeat.
std::size_t spectrum_operation::samples_before_reset(const offer& given)
{
    if (!d_reset_key) {
        return given.available;
    }
    for (const tag_t& tag : *given.tags) {
        const std::size_t position = tag.offset - given.first;
        if (position > d_gap + given.most_taken) {
            break;
        }
        if (pmt::eqv(tag.key, d_reset_key)) {
            if (position != 0) {
                return position;
            }
            restart();
        }
    }
    return given.available;
}

std::size_t spectrum_operation::frames_in(std::size_t samples) const
{
    return samples < length() ? 0 : (samples - length()) / hop() + 1;
}

cut spectrum_operation::next(const offer& given)
{
    if (auto newest = d_next.newest(); newest != d_current) {
        adopt(std::move(newest));
    }
    if (d_reset_wanted.exchange(false)) {
        restart();
    }
    const std::size_t available = samples_before_reset(given);
    const std::size_t skipped = std::min(d_gap, available);
    const std::size_t usable = std::min(available - skipped, given.most_taken);
    const std::size_t held = state().unfinished_frames.size();

    const std::size_t whole = frames_in(held + usable);
    const bool skips_gaps =
        place().gpu && hop() >= length() + wide_gap_bytes / frames().input.item_bytes;
    const std::size_t count = std::min(
        { whole, skips_gaps ? 1 : whole, (given.room + 1) * average() - d_averaged - 1 });

    // Ending with a frame leaves the least to carry, but the rest of a burst would then
    // cost a round trip of its own.
    const bool ends_burst =
        place().gpu && !skips_gaps && count == whole && skipped + usable == available;
    std::size_t taken = usable;
    if (whole != 0 && !ends_burst) {
        taken = count == 0 ? 0 : (count - 1) * hop() + length() - held;
    }
    return { skipped, taken, (d_averaged + count) / average() };
}

void spectrum_operation::move_tags(const cut& chunk, std::vector<tag_t>& tags)
{
    const std::size_t held = state().unfinished_frames.size();
    for (tag_t& tag : tags) {
        const std::size_t position = tag.offset < d_gap ? 0 : tag.offset - d_gap + held;
        const bool in_gap = position % hop() >= length();
        tag.offset = d_frames + position / hop() + (in_gap ? 1 : 0);
        d_later_tags.push_back(std::move(tag));
    }
    tags.clear();

    const std::uint64_t first_frame = d_frames - d_averaged;
    for (std::size_t output = 0; output < chunk.produced; ++output) {
        make_due(first_frame + (output + 1) * average());
        d_due_tags.release(output, tags);
    }
    make_due(d_frames + frames_in(held + chunk.taken) + 1);
}

void spectrum_operation::run(const cut& chunk,
                             engine::batch data,
                             std::vector<tag_t>& tags)
{
    move_tags(chunk, tags);
    d_gap -= chunk.skipped;
    if (chunk.taken == 0) {
        return;
    }
    carry& unfinished = state().unfinished_frames;
    const std::size_t samples = unfinished.size() + chunk.taken;
    data.inputs[0] = unfinished.join(data.inputs[0], chunk.taken);
    data.frames = frames_in(samples);
    if (data.frames != 0) {
        state().averager->add(data, hop());
    }
    const std::size_t passed = std::min(data.frames * hop(), samples);
    unfinished.keep_last(samples - passed);
    d_gap = data.frames * hop() - passed;
    d_frames += data.frames;
    d_averaged = (d_averaged + data.frames) % average();
}

} // namespace gr::gpufft::stream
