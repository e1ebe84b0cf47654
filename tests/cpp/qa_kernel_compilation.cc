// SPDX-License-Identifier: GPL-3.0-or-later
// What the planner emits compiles for real GPUs of both vendors, with none at hand.

#include "device/offline.h"
#include "plan/request/receivers.h"
#include "support/engine_runs.h"
#include "support/kernel_cases.h"
#include "support/skip.h"

#include <cppunit/extensions/HelperMacros.h>

#include <algorithm>
#include <iterator>
#include <set>

namespace gr::gpufft::test {

namespace {

/// With a cache so large that any device would chain the passes.
device::kernel_spec chain_kernel(device::limits limits)
{
    limits.cache_bytes = 64 << 20;
    limits.cluster_blocks = 1;
    limits.memory_bytes_per_cycle /= 2;
    const plan::cost_model model(limits);
    plan::route_planner routes(model);
    const auto request = transform_of({ 256, 256 }, plan::transform_kind::complex);
    const device::kernel_spec spec = plan_transform(routes, request).kernels().front();
    CPPUNIT_ASSERT_EQUAL(std::string("chain.h"), spec.header);
    return spec;
}

/// One kernel for each template and stage that any case names.
std::vector<device::kernel_spec> covering_kernels(const device::limits& limits)
{
    std::vector<device::kernel_spec> all;
    const auto add = [&](const plan::program& program) {
        const auto specs = program.kernels();
        all.insert(all.end(), specs.begin(), specs.end());
    };
    for (const auto& given : frame_cases()) {
        const plan::cost_model model(limits_for(limits, given.cramped));
        plan::route_planner routes(model);
        add(program_for(routes, given.request));
    }
    const plan::cost_model model(limits);
    plan::route_planner routes(model);
    for (const auto& given : spectrum_cases()) {
        add(plan_spectrum(routes, given.request));
    }
    auto short_time = transform_of({ 60 }, plan::transform_kind::real_to_half);
    short_time.hop = 15;
    short_time.axes[0].window = numbers(40, 1);
    add(plan_transform(routes, short_time));
    add(plan_overlap_add(routes, { 60, 15, numbers(60, 1) }));
    for (const bool has_port_each : { false, true }) {
        add(plan_channels(routes,
                          plan::channelizer_request{ 8,
                                                     3,
                                                     sample_format::ci8,
                                                     numbers(16, 1),
                                                     numbers(2, 1),
                                                     has_port_each }));
    }
    add(plan_channels(routes, plan::translation_request{ sample_format::ri16, { 1.0 } }));
    plan::ddc_request receivers = plan::lay_out_ddc(1e6, { { 100000, 5e4 } }, 80).value();
    plan::tune(receivers, { 0 });
    add(plan_channels(routes, receivers));
    plan::persistence_request picture{ 64, sample_format::cf32, numbers(64, 1) };
    picture.columns = picture.bin_count = 16;
    picture.has_traces = true;
    add(plan_persistence(routes, picture));
    add(plan_bursts(routes,
                    plan::burst_request{ 64, sample_format::cf32, numbers(64, 1) }));
    all.push_back(chain_kernel(limits));
    for (const precision type : { precision::f16, precision::bf16 }) {
        add(plan_transform(routes,
                           transform_of({ 4096 }, plan::transform_kind::complex, type)));
    }

    std::set<std::string> seen;
    const auto names_nothing_new = [&](const device::kernel_spec& spec) {
        const std::size_t before = seen.size();
        for (std::size_t first = 0; first < spec.type.size();) {
            const std::size_t end =
                std::min(spec.type.find_first_of("<>, ", first), spec.type.size());
            if (std::isalpha(spec.type[first]) != 0) {
                seen.insert(spec.type.substr(first, end - first));
            }
            first = end + 1;
        }
        // The emulated device runs none of a cluster's assembly, which differs by type.
        return seen.size() == before && spec.cluster_blocks == 1;
    };
    std::vector<device::kernel_spec> covering;
    std::remove_copy_if(
        all.begin(), all.end(), std::back_inserter(covering), names_nothing_new);
    return covering;
}

void compile_for(const std::string& architecture, const device::limits& limits)
{
    const std::string why_not = device::offline::why_no_compiler(architecture);
    if (!why_not.empty()) {
        skip("compiling for " + architecture + ": " + why_not);
        return;
    }
    const auto specs = covering_kernels(limits);
    const auto binaries = device::offline::compile(specs, architecture);
    CPPUNIT_ASSERT(specs.size() > 20);
    for (std::size_t i = 0; i < specs.size(); ++i) {
        CPPUNIT_ASSERT_MESSAGE(specs[i].type, !binaries.at(i).code.empty());
    }
}

} // namespace

class qa_kernel_compilation : public CppUnit::TestCase
{
    CPPUNIT_TEST_SUITE(qa_kernel_compilation);
    CPPUNIT_TEST(for_sm_90);
    CPPUNIT_TEST(for_gfx90a);
    CPPUNIT_TEST(for_gfx1030);
    CPPUNIT_TEST_SUITE_END();

    static void for_sm_90() { compile_for("sm_90", device::nvidia_like_limits()); }
    static void for_gfx90a() { compile_for("gfx90a", device::amd_like_limits()); }

    static void for_gfx1030()
    {
        device::limits limits = device::amd_like_limits();
        limits.warp_size = 32;
        compile_for("gfx1030", limits);
    }
};

CPPUNIT_TEST_SUITE_REGISTRATION(qa_kernel_compilation);

} // namespace gr::gpufft::test
