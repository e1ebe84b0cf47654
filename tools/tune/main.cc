// SPDX-License-Identifier: GPL-3.0-or-later
// Rebuilds the cost model's weights for a GPU: see docs/performance.md.

#include "device/registry.h"
#include "fit.h"
#include "sweep.h"

#include <iostream>

namespace {

using namespace gr::gpufft;

constexpr const char* usage =
    R"(usage: gpufft-tune sweep SECONDS SEED [JOBS] > samples.txt
       gpufft-tune fit [sm_90] < samples.txt

'sweep' times many plans on the first GPU; several may run at once, with their own seeds.
JOBS is a regular expression for names such as c2c:1009, f64:64, r2c:100 or spectrum:256.
'fit' prints an entry for lib/plan/cost/tunings.inc, for that GPU or, named, for sm_90.
)";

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
    std::cout << std::boolalpha << "{ \"" << tuned.architecture << "\",\n  ";
    std::cout << "weights_named({\n";
    for (const auto& [name, member] : plan::all_weights) {
        std::cout << "    { \"" << name << "\", " << tuned.weights.*member << " },\n";
    }
    std::cout << "  }),\n  {\n";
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

} // namespace

int main(int argc, char** argv)
try {
    using word_list = std::vector<std::string>;
    const word_list words(argv + 1, argv + argc);
    if ((words.size() == 3 || words.size() == 4) && words[0] == "sweep") {
        tune::sweep(*device::select("gpu").chosen,
                    std::stod(words[1]),
                    std::stoul(words[2]),
                    std::regex(words.size() == 4 ? words[3] : ".*"),
                    std::cout);
    } else if (words == word_list{ "fit" }) {
        print_fit(device::select("gpu").chosen->limits());
    } else if (words == word_list{ "fit", "sm_90" }) {
        print_fit(device::nvidia_like_limits());
    } else {
        std::cerr << usage;
        return 2;
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << "gpufft-tune: " << error.what() << "\n";
    return 1;
}
