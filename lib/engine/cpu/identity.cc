// SPDX-License-Identifier: GPL-3.0-or-later
#include "engine/cpu/loops.h"
#include "engine/cpu/processors.h"
#include "engine/cpu/samples.h"
#include "plan/request/formats.h"

#include <cstring>
#include <vector>

namespace gr::gpufft::engine::cpu {

namespace {

class identity_processor : public processor
{
public:
    explicit identity_processor(const plan::identity_request& request)
        : d_size(request.size),
          d_format(request.format),
          d_sample_bytes(plan::traits(d_format).bytes),
          d_zeros(d_size * d_sample_bytes)
    {
        // Not every format stores zero as zero bytes.
        samples<float>::store(
            std::vector<float>(d_size).data(), d_size, d_format, d_zeros.data());
    }

    void run(const chunk& work) override
    {
        const float one = 1;
        for (std::size_t frame = 0; frame < work.frames; ++frame) {
            void* row = frame_at(work.outputs[0], frame, d_zeros.size());
            const std::size_t column = (work.first_frame + frame) % d_size;
            std::memcpy(row, d_zeros.data(), d_zeros.size());
            samples<float>::store(
                &one, 1, d_format, frame_at(row, column, d_sample_bytes));
        }
    }

    std::string plan() const override { return "identity rows"; }

private:
    std::size_t d_size;
    sample_format d_format;
    std::size_t d_sample_bytes;
    std::vector<std::byte> d_zeros;
};

} // namespace

std::unique_ptr<processor> make_processor(const plan::identity_request& request)
{
    return std::make_unique<identity_processor>(request);
}

} // namespace gr::gpufft::engine::cpu
