// SPDX-License-Identifier: GPL-3.0-or-later
#include "engine/cpu/columns.h"
#include "engine/cpu/processors.h"

#include <algorithm>
#include <array>

namespace gr::gpufft::engine::cpu {

namespace {

/// The count is a power of two.
template <typename T>
void bit_reverse_copy(const T* in, std::size_t count, T* out)
{
    std::size_t reversed = 0;
    for (std::size_t i = 0; i < count; ++i) {
        out[i] = in[reversed];
        // Adds one, with the carry running downwards.
        std::size_t bit = count / 2;
        for (; (reversed & bit) != 0; bit /= 2) {
            reversed ^= bit;
        }
        reversed |= bit;
    }
}

template <std::size_t SampleBytes>
class reorder_processor : public processor
{
public:
    explicit reorder_processor(const plan::reorder_request& request) : d_request(request)
    {}

    void run(const chunk& work) override
    {
        using sample = std::array<std::byte, SampleBytes>;
        const std::size_t rows = d_request.rows;
        const std::size_t columns = d_request.columns;
        const std::size_t size = rows * columns;
        for (std::size_t frame = 0; frame < work.frames; ++frame) {
            const auto* in = static_cast<const sample*>(work.inputs[0]) + frame * size;
            auto* out = static_cast<sample*>(work.outputs[0]) + frame * size;
            switch (d_request.op) {
            case reorder_op::transpose:
                transpose(in, columns, rows, columns, out, rows);
                break;
            case reorder_op::reverse:
                std::reverse_copy(in, in + size, out);
                break;
            case reorder_op::bit_reverse:
                bit_reverse_copy(in, size, out);
                break;
            }
        }
    }

    std::string plan() const override { return "permutation"; }

private:
    plan::reorder_request d_request;
};

} // namespace

std::unique_ptr<processor> make_processor(const plan::reorder_request& request)
{
    switch (request.precision) {
    case precision::f64:
        return std::make_unique<reorder_processor<16>>(request);
    case precision::f32:
        return std::make_unique<reorder_processor<8>>(request);
    default:
        return std::make_unique<reorder_processor<4>>(request);
    }
}

} // namespace gr::gpufft::engine::cpu
