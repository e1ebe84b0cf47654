// SPDX-License-Identifier: GPL-3.0-or-later
// Fitting the planner to a made-up card, and using what was kept.

#include "device/known_chips.h"
#include "engine/gpu/kept_tuning.h"
#include "fit.h"
#include "plan/line/line_planner.h"
#include "support/devices.h"
#include "support/engine_runs.h"

#include <cppunit/extensions/HelperMacros.h>

#include <cstdlib>
#include <filesystem>
#include <random>
#include <sstream>

namespace gr::gpufft::test {
namespace {

namespace fs = std::filesystem;

const device::limits& card()
{
    static const device::limits limits = device::chip_of("sm_86").limits();
    return limits;
}

/// The built-in weights, each off by a random factor.
plan::cost_model misjudging(unsigned seed, double spread)
{
    plan::tuning other = plan::tuning_for(card().architecture);
    std::mt19937 generator(seed);
    for (const auto& [name, member] : plan::all_weights) {
        other.plain_rows.*member *= std::lognormal_distribution<>(0, spread)(generator);
    }
    return { card(), other };
}

plan::line_task rows_of(int length)
{
    plan::line_task task;
    task.length = length;
    task.in.staged = task.out.staged = plan::staging::allowed;
    return task;
}

/// The built-in choice and the choices of other models, timed on a card that is 'truth'.
std::vector<tune::sample> contest(int length, const plan::cost_model& truth)
{
    std::vector<tune::sample> samples;
    for (unsigned seed = 0; seed < 8; ++seed) {
        const plan::cost_model judge =
            seed == 0 ? plan::cost_model(card()) : misjudging(seed, 1);
        plan::line_choice choice =
            plan::line_planner(judge).choose(rows_of(length)).value();
        choice.cycles = truth.cycles(choice.task, choice.plan);
        samples.push_back({ choice, 0, 0, "rows" });
    }
    return samples;
}

std::vector<tune::sample> contests(const plan::cost_model& truth)
{
    std::vector<tune::sample> samples;
    for (const int odd : { 1, 3, 5, 7, 9, 15 }) {
        for (const int even : { 16, 32, 64, 256 }) {
            const auto more = contest(odd * even, truth);
            samples.insert(samples.end(), more.begin(), more.end());
        }
    }
    return samples;
}

plan::tuning fitted(const std::vector<tune::sample>& samples)
{
    std::ostringstream report;
    return tune::fit(card(), samples, report);
}

bool has_built_in_weights(plan::tuning tuned)
{
    tuned.fastest.clear();
    return tuned == plan::tuning_for(card().architecture);
}

std::string plan_on(const std::shared_ptr<device::device>& gpu)
{
    const auto engine = engine::make_gpu_engine(gpu, gpu->make_stream());
    return engine->make(transform_of({ 64 }, plan::transform_kind::complex))->plan();
}

/// With radices for 64 points that no cost model would choose.
plan::tuning eccentric(const device::device& gpu)
{
    plan::tuning tuned = plan::tuning_for(gpu.limits().architecture);
    tuned.plain_rows.spill = 1.0 / 3;
    tuned.others.spill = 1.0 / 7;
    tuned.fastest = { { class_of(rows_of(64)).value(),
                        { { 2, 2, 2, 2, 2, 2 }, 32, 2, 1 } },
                      { class_of(rows_of(32)).value(), { { 2, 16 }, 4, 16, 16, true } } };
    return tuned;
}

} // namespace

class qa_tuning : public CppUnit::TestCase
{
    CPPUNIT_TEST_SUITE(qa_tuning);
    CPPUNIT_TEST(a_fit_chooses_better_at_lengths_that_it_has_not_seen);
    CPPUNIT_TEST(plain_rows_change_only_their_own_weights);
    CPPUNIT_TEST(a_sample_survives_its_line_of_text);
    CPPUNIT_TEST(weights_that_already_choose_best_stay);
    CPPUNIT_TEST(one_contest_changes_only_its_own_plan);
    CPPUNIT_TEST(no_plan_wins_without_meeting_the_one_in_use);
    CPPUNIT_TEST(blocks_use_what_is_kept_until_it_is_forgotten);
    CPPUNIT_TEST(a_damaged_tuning_is_passed_over);
    CPPUNIT_TEST(a_cache_that_cannot_be_written_is_an_error);
    CPPUNIT_TEST_SUITE_END();

public:
    void setUp() override
    {
        std::string name = fs::temp_directory_path() / "qa_tuning-XXXXXX";
        d_cache = ::mkdtemp(name.data());
        ::setenv("GPUFFT_CACHE_DIR", d_cache.c_str(), 1);
    }

    void tearDown() override { fs::remove_all(d_cache); }

private:
    static void a_fit_chooses_better_at_lengths_that_it_has_not_seen()
    {
        const plan::cost_model truth = misjudging(100, 1);
        const auto cycles_with = [&](const plan::cost_model& model) {
            double total = 0;
            for (const int length : { 100, 200, 360, 600, 1000, 1200, 2000, 3000 }) {
                const auto choice =
                    plan::line_planner(model).choose(rows_of(length)).value();
                total += truth.cycles(choice.task, choice.plan);
            }
            return total;
        };
        CPPUNIT_ASSERT_LESS(cycles_with(plan::cost_model(card())),
                            cycles_with({ card(), fitted(contests(truth)) }));
    }

    static void plain_rows_change_only_their_own_weights()
    {
        plan::tuning tuned = fitted(contests(misjudging(100, 1)));
        CPPUNIT_ASSERT(!has_built_in_weights(tuned));
        tuned.plain_rows = plan::tuning_for(card().architecture).plain_rows;
        CPPUNIT_ASSERT(has_built_in_weights(tuned));
    }

    static void a_sample_survives_its_line_of_text()
    {
        tune::sample timed = contest(45, plan::cost_model(card())).front();
        timed.choice.task.in.is_real = true;
        std::stringstream text;
        text << timed;
        const plan::line_choice read = tune::read_samples(text).at(0).choice;
        CPPUNIT_ASSERT(read.task.key() == timed.choice.task.key());
        CPPUNIT_ASSERT(read.plan == timed.choice.plan);
    }

    static void weights_that_already_choose_best_stay()
    {
        const plan::cost_model truth(card());
        auto samples = contests(truth);
        for (tune::sample& timed : samples) {
            timed.choice.cycles *= 1.3; // Another clock, which a fit would follow.
        }
        CPPUNIT_ASSERT(has_built_in_weights(fitted(samples)));
    }

    static std::vector<tune::sample> won_by_a_newcomer()
    {
        auto samples = contest(256, plan::cost_model(card()));
        samples.back().choice.plan = { { 2, 2, 4, 16 }, 16, 2, 1 };
        samples.back().choice.cycles = samples.front().choice.cycles / 2;
        return samples;
    }

    static void one_contest_changes_only_its_own_plan()
    {
        const auto samples = won_by_a_newcomer();
        const plan::tuning tuned = fitted(samples);
        CPPUNIT_ASSERT(has_built_in_weights(tuned));
        CPPUNIT_ASSERT_EQUAL(std::size_t{ 1 }, tuned.fastest.size());
        CPPUNIT_ASSERT(tuned.fastest.front().second == samples.back().choice.plan);
    }

    static void no_plan_wins_without_meeting_the_one_in_use()
    {
        const auto rivals = won_by_a_newcomer();
        CPPUNIT_ASSERT(fitted(std::vector(4, rivals.back())).fastest.empty());
    }

    static void blocks_use_what_is_kept_until_it_is_forgotten()
    {
        for (const auto& gpu : gpu_devices()) {
            const std::string usual = plan_on(gpu);
            const plan::tuning tuned = eccentric(*gpu);
            engine::keep_tuning(*gpu, tuned);
            CPPUNIT_ASSERT(engine::kept_tuning(*gpu) == tuned);
            CPPUNIT_ASSERT_MESSAGE(plan_on(gpu),
                                   plan_on(gpu).find("2x2x2x2x2x2") != std::string::npos);
            engine::forget_tuning(*gpu);
            CPPUNIT_ASSERT_EQUAL(usual, plan_on(gpu));
        }
    }

    void a_damaged_tuning_is_passed_over()
    {
        for (const auto& gpu : gpu_devices()) {
            engine::keep_tuning(*gpu, eccentric(*gpu));
            for (const auto& entry : fs::directory_iterator(d_cache / "tunings")) {
                fs::resize_file(entry, entry.file_size() - 2);
            }
            CPPUNIT_ASSERT(!engine::kept_tuning(*gpu));
        }
    }

    static void a_cache_that_cannot_be_written_is_an_error()
    {
        ::setenv("GPUFFT_CACHE_DIR", "/dev/null/cache", 1);
        for (const auto& gpu : gpu_devices()) {
            CPPUNIT_ASSERT_THROW(engine::keep_tuning(*gpu, eccentric(*gpu)),
                                 std::runtime_error);
        }
    }

    fs::path d_cache;
};

CPPUNIT_TEST_SUITE_REGISTRATION(qa_tuning);

} // namespace gr::gpufft::test
