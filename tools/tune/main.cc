// SPDX-License-Identifier: GPL-3.0-or-later
// Fits the planner to a GPU: see docs/performance.md.

#include "device/environment.h"
#include "device/registry.h"
#include "engine/gpu/kept_tuning.h"
#include "fit.h"
#include "sweep.h"

#include <iostream>

namespace {

using namespace gr::gpufft;
using word_list = std::vector<std::string>;

constexpr const char* usage =
    R"(usage: gpufft-tune sweep SECONDS SEED [JOBS [MIB]] > samples.txt
       gpufft-tune keep < samples.txt
       gpufft-tune fit [sm_90] < samples.txt
       gpufft-tune status | forget

`gr-gpufft tune` runs these for you. The GPU is that of GPUFFT_DEVICE, or else the first.
'sweep' times many plans; several may run at once, with their own seeds. JOBS is a regular
expression for names such as c2c:1009, f64:64, r2c:128 or spectrum:256. MIB is the input
of each launch.
'keep' fits the planner to the samples, for the cache. 'fit' prints the result instead, as
an entry for lib/plan/cost/tunings.inc.
)";

std::shared_ptr<device::device> the_gpu()
{
    const std::string named = device::environment("GPUFFT_DEVICE");
    auto gpu = device::select(named.empty() || named == "auto" ? "gpu" : named).chosen;
    if (!gpu) {
        throw std::invalid_argument("only a GPU can be tuned");
    }
    return gpu;
}

template <class List>
void print_list(const List& values)
{
    for (std::size_t i = 0; i < values.size(); ++i) {
        std::cout << (i == 0 ? "{ " : i % 8 == 0 ? ",\n    " : ", ") << values[i];
    }
    std::cout << " }";
}

void print_fit(const device::limits& limits)
{
    const plan::tuning tuned = tune::fit(limits, tune::read_samples(std::cin), std::cerr);
    std::cout.precision(4);
    std::cout << std::boolalpha << "{ \"" << tuned.architecture << "\",\n";
    for (const plan::weight_set set : plan::weight_sets) {
        std::cout << "  weights_named({\n";
        for (const auto& [name, member] : plan::all_weights) {
            std::cout << "    { \"" << name << "\", " << tuned.*set.*member << " },\n";
        }
        std::cout << "  }),\n";
    }
    std::cout << "  {\n";
    for (const auto& [kind, plan] : tuned.fastest) {
        std::cout << "    { ";
        print_list(kind);
        std::cout << ", { ";
        print_list(plan.radices);
        std::cout << ", " << plan.team << ", " << plan.lines << ", "
                  << plan.resident_blocks << ", " << plan.staged_in << ", "
                  << plan.staged_out << " } },\n";
    }
    std::cout << "  } },\n";
}

void keep(const device::device& gpu)
{
    const auto tuned = tune::fit(gpu.limits(), tune::read_samples(std::cin), std::cout);
    if (tuned == plan::tuning_for(gpu.limits().architecture)) {
        std::cout << "Nothing proved faster, so the cache is left as it was.\n";
        return;
    }
    engine::keep_tuning(gpu, tuned);
    std::cout << "The result is in the cache; `gr-gpufft tune --forget` drops it.\n";
}

std::regex pattern(const std::string& text)
try {
    return std::regex(text);
} catch (const std::regex_error&) {
    throw std::invalid_argument("'" + text + "' is not a regular expression");
}

void sweep(const word_list& words)
{
    tune::sweep_options options;
    options.seconds = std::stod(words[1]);
    options.seed = std::stoul(words[2]);
    if (words.size() > 3) {
        options.jobs = pattern(words[3]);
    }
    if (words.size() > 4) {
        options.batch_bytes = std::stoul(words[4]) << 20U;
    }
    tune::sweep(*the_gpu(), options, std::cout);
}

} // namespace

int main(int argc, char** argv)
try {
    const word_list words(argv + 1, argv + argc);
    if (words.size() >= 3 && words.size() <= 5 && words[0] == "sweep") {
        sweep(words);
    } else if (words == word_list{ "keep" }) {
        keep(*the_gpu());
    } else if (words == word_list{ "fit" }) {
        print_fit(the_gpu()->limits());
    } else if (words == word_list{ "fit", "sm_90" }) {
        print_fit(device::nvidia_like_limits());
    } else if (words == word_list{ "status" }) {
        std::cout << (engine::kept_tuning(*the_gpu()) ? "measured here\n" : "built in\n");
    } else if (words == word_list{ "forget" }) {
        engine::forget_tuning(*the_gpu());
    } else {
        std::cerr << usage;
        return 2;
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << "gpufft-tune: " << error.what() << "\n";
    return 1;
}
