// SPDX-License-Identifier: GPL-3.0-or-later
#include "engine/cpu/loops.h"
#include "engine/cpu/processors.h"
#include "engine/cpu/samples.h"
#include "plan/request/formats.h"

#include <algorithm>
#include <array>

namespace gr::gpufft::engine::cpu {

namespace {

using widest = std::complex<double>;

/// Samples pass through double, so that they are rounded once.
class conversion_processor : public processor
{
public:
    explicit conversion_processor(const plan::conversion_request& request)
        : d_request(request)
    {}

    void run(const batch& work) override
    {
        const std::size_t in_bytes = plan::traits(d_request.source).bytes;
        const std::size_t out_bytes = plan::traits(d_request.target).bytes;
        const std::size_t total = work.frames * d_request.size;
        for (std::size_t done = 0; done < total; done += d_values.size()) {
            const std::size_t count = std::min(d_values.size(), total - done);
            const void* in = frame_at(work.inputs[0], done, in_bytes);
            void* out = frame_at(work.outputs[0], done, out_bytes);
            samples<widest>::load(d_request.source, in, count, d_values.data());
            samples<widest>::store(d_values.data(), count, d_request.target, out);
        }
    }

    std::string plan() const override { return "elementwise"; }

private:
    plan::conversion_request d_request;
    std::array<widest, 512> d_values;
};

} // namespace

std::unique_ptr<processor> make_processor(const plan::conversion_request& request)
{
    return std::make_unique<conversion_processor>(request);
}

} // namespace gr::gpufft::engine::cpu
