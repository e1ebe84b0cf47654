// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "stream/carry.h"
#include "stream/handover.h"
#include "stream/operation.h"

namespace gr::gpufft::stream {

/// A decimating FIR filter: one output for each 'decimation' inputs.
class filter_operation final : public operation
{
public:
    filter_operation(const block_options& options, const plan::filter_request& request);

    /// For any thread. The history is kept.
    void set_taps(plan::complex_vector taps);
    plan::complex_vector taps() const { return d_next.newest()->taps; }

    std::string plan() const override { return d_next.newest()->processor->plan(); }
    std::size_t items_needed(bool /*ended*/) const override { return decimation(); }
    cut next(const offer& given) override;
    void run(const cut& chunk, engine::batch data, std::vector<tag_t>& tags) override;

private:
    struct filter {
        plan::complex_vector taps;
        std::unique_ptr<engine::frame_processor> processor;
        carry history;
    };

    std::size_t decimation() const { return frames().input.frame_items; }

    sample_format d_format;
    handover<filter> d_next;
    std::shared_ptr<filter> d_filter;
};

} // namespace gr::gpufft::stream
