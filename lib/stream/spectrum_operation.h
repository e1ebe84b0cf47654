// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "stream/carry.h"
#include "stream/due_tags.h"
#include "stream/handover.h"
#include "stream/operation.h"

#include <atomic>
#include <functional>
#include <mutex>

namespace gr::gpufft::stream {

/// Cuts a stream of samples into frames, which may overlap or leave gaps, for an
/// averager.
class spectrum_operation final : public operation
{
public:
    static constexpr std::size_t max_hop = std::size_t{ 1 } << 48;

    struct settings {
        plan::spectrum_request request;
        std::size_t hop = 0;
        /// Whether the gap comes before its frame: the last of every few frames is used.
        bool gap_first = false;
    };

    /// 'reset_tag' is empty for none.
    spectrum_operation(const block_options& options,
                       settings initial,
                       const std::string& reset_tag);

    /// Edits the window, average, alpha or hop, in any thread. A window of another length
    /// is also a reset. Nothing changes if this throws.
    void revise(const std::function<void(settings&)>& edit);
    /// For any thread. Drops the unfinished average, and starts a frame at the next
    /// sample.
    void reset() { d_reset_wanted = true; }

    std::string plan() const override { return d_next.newest()->state->plan; }
    double input_items_per_frame() const override;
    bool has_dropped_tags() const override { return d_due_tags.has_overflowed(); }
    bool reads_input_at_once() const override { return false; }
    std::size_t items_needed(bool /*ended*/) const override { return 1; }
    cut next(const offer& given) override;
    void run(const cut& chunk, engine::batch data, std::vector<tag_t>& tags) override;

private:
    /// What lasts for as long as the window's length does.
    struct averaging {
        std::unique_ptr<engine::spectrum_averager> averager;
        carry unfinished_frames;
        std::string plan;
        settings applied;
    };
    struct revision {
        settings wanted;
        std::shared_ptr<averaging> state;
    };

    std::shared_ptr<averaging> make_averaging(const settings& wanted) const;
    void adopt(std::shared_ptr<const revision> newest);
    void restart();
    std::size_t samples_before_reset(const offer& given);
    std::size_t frames_in(std::size_t samples) const;
    void move_tags(const cut& chunk, std::vector<tag_t>& tags);
    void make_due(std::uint64_t end_frame);

    averaging& state() const { return *d_current->state; }
    std::size_t length() const { return d_current->wanted.request.window.size(); }
    std::size_t average() const { return d_current->wanted.request.average; }
    std::size_t hop() const { return d_current->wanted.hop; }

    pmt::pmt_t d_reset_key;
    std::mutex d_revising;
    handover<const revision> d_next;
    std::atomic<bool> d_reset_wanted{ false };

    std::shared_ptr<const revision> d_current;
    std::size_t d_gap = 0;      ///< Samples to skip before the next frame.
    std::uint64_t d_frames = 0; ///< Finished so far.
    std::size_t d_averaged = 0; ///< Those of them in the unfinished average.
    due_tags d_due_tags;
    /// Those of frames beyond the next, with the number of their frame as the offset.
    std::deque<tag_t> d_later_tags;
};

} // namespace gr::gpufft::stream
