// SPDX-License-Identifier: GPL-3.0-or-later
#include "sweep.h"

#include "device/parallel.h"
#include "engine/gpu/executor.h"
#include "engine/gpu/upload.h"
#include "jobs.h"
#include "plan/programs/planner.h"
#include "plan/request/formats.h"
#include "samples.h"

#include <sys/file.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <iostream>
#include <map>
#include <mutex>
#include <random>
#include <set>

namespace gr::gpufft::tune {

namespace {

constexpr std::size_t batch_bytes = std::size_t{ 384 } << 20;
constexpr double nominal_clock = 1.75e9; // Only ratios of cycles matter.

/// Passes are timed one by one.
device::limits with_passes_apart(device::limits limits)
{
    limits.cache_bytes = 0;
    limits.cluster_blocks = 1;
    return limits;
}

/// Misjudges each plan by a seeded amount, so that each seed finds other good plans.
class exploring_model : public plan::cost_model
{
public:
    exploring_model(const device::limits& limits, std::size_t seed, double spread)
        : cost_model(with_passes_apart(limits),
                     { {}, plan::tuning_for(limits.architecture).weights, {} }),
          d_seed(seed),
          d_spread(spread)
    {}

    double cycles(const plan::line_task& task, const plan::line_plan& plan) const override
    {
        const int held = task.length / plan.team;
        const double noise = random(1, plan.radices) + random(2, { held }) +
                             random(3, { plan.threads() }) +
                             random(4, { plan.staged_in ? 1 : 0 }) +
                             random(5, { plan.threads() * plan.resident_blocks * held });
        return cost_model::cycles(task, plan) * std::exp(d_spread * noise);
    }

private:
    /// From -0.5 to 0.5, and the same whenever these features are.
    double random(std::size_t which, const std::vector<int>& features) const
    {
        std::size_t state = d_seed * 8 + which;
        const auto stir = [&](std::size_t value) {
            state = (state ^ (state >> 31U) ^ value) * 0x9e3779b97f4a7c15U;
        };
        stir(0);
        for (const int feature : features) {
            stir(feature);
        }
        stir(0);
        return static_cast<double>(state >> 11U) * 0x1p-53 - 0.5;
    }

    std::size_t d_seed;
    double d_spread;
};

/// Keeps other threads and other sweeps off the GPU. Sweeps run as several processes
/// because the compiler makes poor use of threads.
class timing_lock
{
public:
    void lock()
    {
        d_threads.lock();
        ::flock(fileno(d_program.get()), LOCK_EX);
    }

    void unlock()
    {
        ::flock(fileno(d_program.get()), LOCK_UN);
        d_threads.unlock();
    }

private:
    std::mutex d_threads;
    std::unique_ptr<FILE, int (*)(FILE*)> d_program{ std::fopen("/proc/self/exe", "r"),
                                                     std::fclose };
};

class sweeper
{
public:
    sweeper(device::device& gpu, std::ostream& out)
        : d_gpu(gpu),
          d_out(out),
          d_stream(gpu.make_stream()),
          d_output(gpu.allocate(2 * batch_bytes)),
          d_work{ gpu.allocate(2 * batch_bytes),
                  gpu.allocate(2 * batch_bytes),
                  gpu.allocate(2 * batch_bytes) }
    {
        // As floats these are random; as doubles and integers, random enough.
        std::vector<float> noise(batch_bytes / sizeof(float));
        std::minstd_rand generator(1);
        for (float& value : noise) {
            value = static_cast<float>(generator()) * 0x1p-30F - 1;
        }
        d_input = engine::upload_table(gpu, noise.data(), batch_bytes);
    }

    void measure(const job& next, const plan::cost_model& model)
    {
        plan::route_planner routes(model);
        plan::program program = program_for(routes, next.request);
        const bool is_spectrum =
            std::holds_alternative<plan::spectrum_request>(next.request);
        if ((is_spectrum && program.launches.size() > 2) || !is_new(program)) {
            return;
        }
        const plan::framing& cuts = program.framing;
        engine::chunk work{ { d_input->data() },
                            { d_output->data() },
                            batch_bytes / (cuts.hop * cuts.inputs[0].bytes()) };
        // A spectrum's second launch is short, and is timed with its first.
        std::vector<plan::program> parts{ program };
        if (!is_spectrum) {
            parts = passes_of(program, work);
        }
        std::vector<std::unique_ptr<engine::processor>> loaded;
        loaded.reserve(parts.size());
        for (const plan::program& part : parts) {
            loaded.push_back(engine::make_executor(d_gpu, *d_stream, part));
        }
        const std::lock_guard alone(d_mutex);
        for (std::size_t i = 0; i < parts.size(); ++i) {
            const plan::launch& pass = parts[i].launches.front();
            record(next.name, pass, work.frames * pass.lines_per_unit, [&] {
                loaded[i]->run(work);
            });
        }
        loaded.clear();
    }

private:
    /// A program for each launch. Scratch becomes further outputs of 'work', so that each
    /// pass finds what the one before it left.
    std::vector<plan::program> passes_of(const plan::program& whole,
                                         engine::chunk& work) const
    {
        std::map<plan::region_ptr, plan::region_ptr> ports;
        for (const plan::region_ptr& memory : whole.regions()) {
            if (memory->kind == plan::region::kind::scratch) {
                ports[memory] = plan::output_port(work.outputs.size());
                work.outputs.push_back(d_work.at(ports.size() - 1)->data());
                work.frames = std::min(work.frames, 2 * batch_bytes / memory->bytes);
            }
        }
        std::vector<plan::program> passes;
        for (plan::launch pass : whole.launches) {
            for (plan::argument& given : pass.arguments) {
                given.base =
                    ports.count(given.base) != 0 ? ports[given.base] : given.base;
            }
            passes.push_back(whole);
            passes.back().launches = { pass };
        }
        return passes;
    }

    bool is_new(const plan::program& program)
    {
        const std::lock_guard alone(d_mutex);
        const std::size_t before = d_seen.size();
        for (const plan::launch& step : program.launches) {
            d_seen.insert(step.kernel.type + std::to_string(step.kernel.resident_blocks));
        }
        return d_seen.size() > before;
    }

    template <class Launch>
    void record(const std::string& name,
                const plan::launch& step,
                std::size_t lines,
                Launch launch)
    {
        std::vector<std::unique_ptr<device::event>> marks;
        for (int run = 0; run < 5; ++run) {
            launch();
            marks.push_back(d_gpu.make_event(true));
            d_stream->record(*marks.back());
        }
        d_stream->synchronize();
        if (step.choice.plan.radices.empty()) {
            return;
        }
        // Other threads load kernels and tables meanwhile, which can only add time.
        double seconds = 1;
        for (std::size_t run = 1; run < marks.size(); ++run) {
            seconds = std::min(seconds, marks[run]->seconds_since(*marks[run - 1]));
        }
        const auto kernel = d_gpu.load({ step.kernel }).front();
        sample timed{ step.choice, kernel->registers(), kernel->spilled_bytes(), name };
        const double elements = static_cast<double>(lines) * step.choice.task.length *
                                (step.choice.task.mirrored ? 2 : 1);
        timed.choice.cycles =
            seconds * nominal_clock * d_gpu.limits().processors / elements;
        d_out << timed << std::flush;
    }

    device::device& d_gpu;
    std::ostream& d_out;
    std::unique_ptr<device::stream> d_stream;
    std::unique_ptr<device::memory> d_input;
    std::unique_ptr<device::memory> d_output;
    std::array<std::unique_ptr<device::memory>, 3> d_work;
    timing_lock d_mutex;
    std::set<std::string> d_seen;
};

} // namespace

void sweep(device::device& gpu,
           double seconds,
           unsigned seed,
           const std::regex& wanted,
           std::ostream& out)
{
    using clock = std::chrono::steady_clock;
    constexpr std::size_t most_rounds = 200;
    const auto deadline = clock::now() + std::chrono::duration<double>(seconds);
    std::vector<job> jobs = tuning_jobs(seed / 2);
    const auto unwanted = [&](const job& one) {
        return !std::regex_match(one.name, wanted);
    };
    jobs.erase(std::remove_if(jobs.begin(), jobs.end(), unwanted), jobs.end());
    std::shuffle(jobs.begin(), jobs.end(), std::mt19937(seed));
    sweeper bench(gpu, out);
    device::in_parallel(most_rounds * jobs.size(), [&](std::size_t turn) {
        if (clock::now() > deadline) {
            return;
        }
        // Seed 0's first round times the model's own choices.
        const exploring_model model(
            gpu.limits(),
            turn + (std::size_t{ seed } << 32U),
            seed == 0 && turn < jobs.size() ? 0 : 0.08 * (1 + turn % 3));
        bench.measure(jobs[turn % jobs.size()], model);
    });
}

} // namespace gr::gpufft::tune
