// SPDX-License-Identifier: GPL-3.0-or-later
#include "stopwatch.h"

#include "engine/gpu/executor.h"
#include "engine/gpu/upload.h"

#include <sys/file.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <limits>
#include <map>
#include <random>
#include <system_error>

namespace gr::gpufft::tune {

namespace {

constexpr std::size_t noise_bytes = 1 << 20;
constexpr double nominal_clock = 1.75e9; // Only ratios of cycles matter.

/// Far more than the L2 cache. A turn takes up to nine batches of memory.
std::size_t usual_batch_bytes(const device::device& gpu)
{
    return std::min(std::size_t{ 384 } << 20, gpu.total_bytes() / 32);
}

class turn
{
public:
    explicit turn(DIR* shared) : d_descriptor(::dirfd(shared))
    {
        if (::flock(d_descriptor, LOCK_EX) != 0) {
            throw std::system_error(errno, std::generic_category(), "locking TMPDIR");
        }
    }
    turn(const turn&) = delete;
    turn& operator=(const turn&) = delete;
    ~turn() { ::flock(d_descriptor, LOCK_UN); }

private:
    int d_descriptor;
};

/// A program for each launch. Scratch becomes further outputs, so that each pass finds
/// what the one before it left.
struct passes_apart {
    passes_apart(const plan::program& whole, bool as_one)
        : outputs(whole.framing.outputs.size())
    {
        if (as_one) {
            programs = { whole };
            return;
        }
        std::map<plan::region_ptr, plan::region_ptr> ports;
        for (const plan::region_ptr& memory : whole.regions()) {
            if (memory->kind == plan::region::kind::scratch) {
                ports[memory] = plan::output_port(outputs++);
                scratch_bytes = std::max(scratch_bytes, memory->bytes);
            }
        }
        for (plan::launch pass : whole.launches) {
            for (plan::argument& given : pass.arguments) {
                given.base =
                    ports.count(given.base) != 0 ? ports[given.base] : given.base;
            }
            programs.push_back(whole);
            programs.back().launches = { pass };
        }
    }

    std::vector<plan::program> programs;
    std::size_t outputs;
    std::size_t scratch_bytes = 1; ///< The most that any of them holds of a frame.
};

/// Other processes load kernels and tables meanwhile, which can only add time. Of turns
/// that last a millisecond, a quarter are a tenth too slow throughout, so these last
/// longer.
double least_seconds(device::device& gpu,
                     device::stream& stream,
                     engine::processor& pass,
                     const engine::chunk& work)
{
    constexpr auto shortest_turn = std::chrono::milliseconds(8);
    const auto end = std::chrono::steady_clock::now() + shortest_turn;
    double seconds = std::numeric_limits<double>::infinity();
    do {
        std::vector<std::unique_ptr<device::event>> marks;
        for (int run = 0; run < 5; ++run) {
            pass.run(work);
            marks.push_back(gpu.make_event(true));
            stream.record(*marks.back());
        }
        stream.synchronize();
        for (std::size_t run = 1; run < marks.size(); ++run) {
            seconds = std::min(seconds, marks[run]->seconds_since(*marks[run - 1]));
        }
    } while (std::chrono::steady_clock::now() < end);
    return seconds;
}

sample sample_of(device::device& gpu, const plan::launch& pass, double seconds_a_frame)
{
    const auto kernel = gpu.load({ pass.kernel }).front();
    sample timed{ pass.choice, kernel->registers(), kernel->spilled_bytes(), {} };
    const double elements = static_cast<double>(pass.lines_per_unit) *
                            pass.choice.task.length * (pass.choice.task.mirrored ? 2 : 1);
    timed.choice.cycles =
        seconds_a_frame * nominal_clock * gpu.limits().processors / elements;
    return timed;
}

} // namespace

stopwatch::stopwatch(device::device& gpu, std::size_t batch_bytes)
    : d_gpu(gpu),
      d_batch_bytes(batch_bytes != 0 ? batch_bytes : usual_batch_bytes(gpu)),
      d_stream(gpu.make_stream()),
      d_shared_folder(::opendir(std::filesystem::temp_directory_path().c_str()),
                      ::closedir)
{
    if (!d_shared_folder) {
        throw std::system_error(errno, std::generic_category(), "opening TMPDIR");
    }
    // As floats these are random; as doubles and integers, random enough.
    std::vector<float> noise(noise_bytes / sizeof(float));
    std::minstd_rand generator(1);
    for (float& value : noise) {
        value = static_cast<float>(generator()) * 0x1p-30F - 1;
    }
    d_noise = engine::upload_table(gpu, noise.data(), noise_bytes);
}

std::unique_ptr<device::memory> stopwatch::batch_of_noise()
{
    auto batch = d_gpu.allocate(d_batch_bytes);
    char* const start = static_cast<char*>(batch->data());
    d_stream->copy(start, d_noise->data(), std::min(noise_bytes, d_batch_bytes));
    for (std::size_t done = noise_bytes; done < d_batch_bytes; done *= 2) {
        d_stream->copy(start + done, start, std::min(done, d_batch_bytes - done));
    }
    d_stream->synchronize();
    return batch;
}

std::vector<sample> stopwatch::time(const plan::program& whole, bool as_one)
{
    const passes_apart passes(whole, as_one);
    const std::size_t output_bytes = 2 * d_batch_bytes;
    engine::chunk work;
    work.frames =
        std::min(d_batch_bytes / (whole.framing.hop * whole.framing.inputs[0].bytes()),
                 output_bytes / passes.scratch_bytes);
    if (work.frames == 0) {
        return {};
    }
    std::vector<std::unique_ptr<engine::processor>> loaded;
    loaded.reserve(passes.programs.size());
    for (const plan::program& pass : passes.programs) {
        loaded.push_back(engine::make_executor(d_gpu, *d_stream, pass));
    }

    const turn alone(d_shared_folder.get());
    const auto input = batch_of_noise();
    work.inputs = { input->data() };
    std::vector<std::unique_ptr<device::memory>> outputs;
    while (outputs.size() < passes.outputs) {
        work.outputs.push_back(
            outputs.emplace_back(d_gpu.allocate(output_bytes))->data());
    }
    std::vector<sample> samples;
    for (std::size_t i = 0; i < loaded.size(); ++i) {
        const double seconds = least_seconds(d_gpu, *d_stream, *loaded[i], work);
        const plan::launch& pass = passes.programs[i].launches.front();
        // A shape's conflicts are counted, and no weight is fitted to them.
        if (!pass.choice.plan.radices.empty() && !pass.choice.task.is_shape()) {
            samples.push_back(
                sample_of(d_gpu, pass, seconds / static_cast<double>(work.frames)));
        }
    }
    loaded.clear();
    return samples;
}

} // namespace gr::gpufft::tune
