// SPDX-License-Identifier: GPL-3.0-or-later
#include "device/offline.h"
#include "plan/programs/planner.h"
#include "support/skip.h"

#include <cppunit/extensions/HelperMacros.h>

#include <cmath>
#include <random>

namespace gr::gpufft {
namespace {

/// Reaches each kernel, operation and coding.
std::vector<device::kernel_spec> covering_kernels()
{
    using namespace plan;
    using f = sample_format;
    std::vector<device::kernel_spec> specs;
    for (const auto& each : {
             plan_vector(product_request{ 2, { 1, 2 }, false, precision::f16 }),
             plan_vector(conversion_request{ 1, f::cu8, f::ci16 }),
             plan_vector(conversion_request{ 1, f::rf64, f::cbf16 }),
             plan_vector(identity_request{ 3, f::cu8 }),
             plan_vector(math_request{ 1, math_op::pow, 3, precision::f64 }),
             plan_vector(math_request{ 100000, math_op::normalize, 2, precision::f64 }),
             plan_vector(math_request{ 9, math_op::dot, 2, precision::bf16 }),
             plan_vector(math_request{ 100000, math_op::peak }),
             plan_vector(math_request{ 9, math_op::mean }),
             plan_vector(math_request{ 9, math_op::min }),
             plan_vector(math_request{ 9, math_op::scale }),
             plan_vector(conversion_request{ 1, f::cf32, f::rf32, part::phase }),
             plan_vector(integration_request{ 9, 1000, f::ci8, integrate_op::mean }),
             plan_vector(reorder_request{ reorder_op::transpose, 300, 200 }),
             plan_vector(reorder_request{ reorder_op::bit_reverse, 1, 64 }),
             plan_vector(
                 reorder_request{ reorder_op::bit_reverse, 1, 4096, precision::f64 }),
         }) {
        for (const auto& pass : each.launches) {
            specs.push_back(pass.kernel);
        }
    }
    return specs;
}

void assert_fits_any_gpu(const plan::program& plan)
{
    plan::slice largest;
    largest.frames = plan.most_units;
    CPPUNIT_ASSERT(largest.frames >= 1);
    for (const auto& pass : plan.launches) {
        CPPUNIT_ASSERT(pass.kernel.shared_bytes <= 32 << 10);
        // AMD counts a launch's threads in 32 bits.
        const auto threads = pass.blocks(largest) * pass.kernel.threads;
        CPPUNIT_ASSERT_MESSAGE(pass.kernel.type, threads < std::size_t{ 1 } << 32);
    }
}

class qa_vector_plans : public CppUnit::TestFixture
{
    CPPUNIT_TEST_SUITE(qa_vector_plans);
    CPPUNIT_TEST(test_any_shape_fits);
    CPPUNIT_TEST(test_compiles_for_sm_90);
    CPPUNIT_TEST(test_compiles_for_gfx90a);
    CPPUNIT_TEST(test_compiles_for_gfx1030);
    CPPUNIT_TEST_SUITE_END();

    void test_any_shape_fits()
    {
        std::mt19937 random(1);
        const auto up_to = [&](std::size_t most) {
            std::uniform_real_distribution<double> exponent(0, 1);
            return static_cast<std::size_t>(std::pow(most + 1, exponent(random)));
        };
        for (int trial = 0; trial < 20000; ++trial) {
            const auto numbers = static_cast<precision>(trial % 4);
            const std::size_t size = up_to(plan::max_points), rows = up_to(size);
            assert_fits_any_gpu(plan::plan_vector(plan::reorder_request{
                reorder_op::transpose, rows, size / rows, numbers }));

            const auto reduction = plan::plan_vector(
                plan::math_request{ size, math_op::normalize, 2, numbers });
            assert_fits_any_gpu(reduction);
            // The segments cover the frame, and none is empty.
            const plan::argument_list& given = reduction.launches[0].arguments;
            const std::size_t length = given.at(given.size() - 2).value({});
            const std::size_t covered = given.at(given.size() - 3).value({}) * length;
            CPPUNIT_ASSERT(covered >= size && covered - length < size);
        }
    }

    static void compile_for(const std::string& architecture)
    {
        if (const auto why = device::offline::why_no_compiler(architecture);
            !why.empty()) {
            return test::skip(why);
        }
        const auto specs = covering_kernels();
        const auto binaries = device::offline::compile(specs, architecture);
        CPPUNIT_ASSERT_EQUAL(specs.size(), binaries.size());
        for (const auto& binary : binaries) {
            CPPUNIT_ASSERT(!binary.code.empty());
        }
    }

    void test_compiles_for_sm_90() { compile_for("sm_90"); }
    void test_compiles_for_gfx90a() { compile_for("gfx90a"); }
    void test_compiles_for_gfx1030() { compile_for("gfx1030"); }
};

CPPUNIT_TEST_SUITE_REGISTRATION(qa_vector_plans);

} // namespace
} // namespace gr::gpufft
