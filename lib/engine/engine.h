// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device/device.h"
#include "plan/requests.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

/// Runs requests on a GPU or on the CPU. Data pointers are in the engine's own memory
/// and only sample-aligned; inputs are never written, and never overlap outputs. A GPU
/// engine queues work on its one stream and returns; the CPU engine returns when done.
namespace gr::gpufft::engine {

struct batch {
    std::array<const void*, 2> inputs{};
    std::array<void*, 3> outputs{};
    std::size_t frames = 0;
    std::uint64_t first_frame = 0; ///< Its place in the stream, for sources.
};

/// The same batch, with every port that it has moved on.
inline batch advanced(batch work, std::size_t input_bytes, std::size_t output_bytes)
{
    for (const void*& input : work.inputs) {
        input =
            input != nullptr ? static_cast<const char*>(input) + input_bytes : nullptr;
    }
    for (void*& output : work.outputs) {
        output = output != nullptr ? static_cast<char*>(output) + output_bytes : nullptr;
    }
    return work;
}

/// Immutable: to change a window or taps, make another. It must outlive its queued work.
class frame_processor
{
public:
    virtual ~frame_processor() = default;
    /// Takes any number of frames. No frame's bits depend on its batch, filters aside.
    virtual void run(const batch& work) = 0;
    /// The algorithm and its passes.
    virtual std::string plan() const = 0;
};

/// Carries an unfinished average from call to call; no bit depends on where calls cut.
/// Every method takes effect in order with the work queued before it.
class spectrum_averager
{
public:
    virtual ~spectrum_averager() = default;
    /// Frame j starts at sample j * hop of the input. Writes one spectrum to each output
    /// for every average that these frames finish.
    virtual void add(const batch& work, std::size_t hop) = 0;
    /// Drops the unfinished average and restarts the smoothing.
    virtual void reset() = 0;
    /// Of the same length.
    virtual void set_window(const std::vector<double>& window) = 0;
    /// Drops the unfinished average and keeps the smoothing.
    virtual void set_average(std::size_t average) = 0;
    virtual void set_alpha(double alpha) = 0;
    virtual std::string plan() const = 0;
};

/// One per block, and it outlives what it makes. make() and allocate() may be called
/// from any thread, while another runs work.
class engine
{
public:
    virtual ~engine() = default;
    virtual std::unique_ptr<frame_processor> make(const plan::frame_request& request) = 0;
    virtual std::unique_ptr<spectrum_averager>
    make(const plan::spectrum_request& request) = 0;

    /// For state that an operation carries from chunk to chunk.
    virtual std::unique_ptr<device::memory> allocate(std::size_t bytes) = 0;
    virtual void copy(void* target, const void* source, std::size_t bytes) = 0;
    virtual void zero(void* target, std::size_t bytes) = 0;
};

std::unique_ptr<engine> make_cpu_engine();

std::unique_ptr<engine> make_gpu_engine(std::shared_ptr<device::device> gpu,
                                        std::shared_ptr<device::stream> stream);

} // namespace gr::gpufft::engine
