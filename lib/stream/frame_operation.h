// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "stream/handover.h"
#include "stream/operation.h"

#include <mutex>
#include <variant>

namespace gr::gpufft::stream {

/// One output frame for each input frame, with nothing carried between them.
class frame_operation final : public operation
{
public:
    /// The last 'padding' items of an input frame are not read, and so the stream's last
    /// frame may lack them.
    frame_operation(const block_options& options,
                    const geometry& frames,
                    plan::frame_request request,
                    std::size_t padding = 0);

    /// Edits the request, in any thread. Nothing changes if this throws.
    template <class Request, class Edit>
    void revise(const Edit& edit)
    {
        const std::lock_guard lock(d_revising);
        plan::frame_request revised = d_request;
        edit(std::get<Request>(revised));
        d_next.put(place().engine->make(revised));
        d_request = std::move(revised);
    }

    std::string plan() const override { return d_next.newest()->plan(); }
    bool reads_input_at_once() const override { return !d_is_direct_sum; }
    void start() override { d_took_last_frame = false; }
    std::size_t items_needed(bool ended) const override;
    cut next(const offer& given) override;
    void run(const cut& chunk, engine::batch data, std::vector<tag_t>& tags) override;

private:
    std::mutex d_revising;
    plan::frame_request d_request;
    handover<engine::frame_processor> d_next;

    std::shared_ptr<engine::frame_processor> d_processor;
    std::size_t d_padding;
    bool d_is_direct_sum = false;
    bool d_took_last_frame = false;
    std::uint64_t d_frames_done = 0;
};

} // namespace gr::gpufft::stream
