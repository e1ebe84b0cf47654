// SPDX-License-Identifier: GPL-3.0-or-later

// The emulated device must catch what a GPU would punish, and its faults must reach the
// device layer's own handling.

#include "device/registry.h"
#include "emulator/control.h"
#include "support/probes.h"

#include <cppunit/extensions/HelperMacros.h>

#include <cmath>
#include <map>

namespace gr::gpufft::test {

class qa_emulator : public CppUnit::TestFixture
{
    CPPUNIT_TEST_SUITE(qa_emulator);
    CPPUNIT_TEST(has_both_vendors_limits);
    CPPUNIT_TEST(shows_a_missing_barrier);
    CPPUNIT_TEST(catches_a_divergent_barrier);
    CPPUNIT_TEST(refuses_clusters_that_cannot_run);
    CPPUNIT_TEST(shows_blocks_that_trust_their_order);
    CPPUNIT_TEST(catches_bad_accesses);
    CPPUNIT_TEST(keeps_memories_apart);
    CPPUNIT_TEST(poisons_new_memory);
    CPPUNIT_TEST(counts_calls_and_bytes);
    CPPUNIT_TEST(fails_every_call_cleanly);
    CPPUNIT_TEST(refuses_pins_and_caps_memory);
    CPPUNIT_TEST(keeps_memory_while_it_hangs);
    CPPUNIT_TEST(passes_a_failure_to_waiting_streams);
    CPPUNIT_TEST(a_failed_wait_leaves_no_work_behind);
    CPPUNIT_TEST_SUITE_END();

public:
    void setUp() override { emulator::reset(); }

    void tearDown() override
    {
        emulator::reset();
        for (const char* counter : { "live_allocations",
                                     "live_pins",
                                     "live_streams",
                                     "live_events",
                                     "live_kernels" })
            CPPUNIT_ASSERT_MESSAGE(counter, emulator::count(counter) == 0);
    }

private:
    static constexpr std::int64_t block_bytes = probe_threads * sizeof(float);

    /// Launches one block, with offsets in bytes into an allocation of two blocks' size.
    void launch(const device::kernel_spec& spec, int input, int output, int spare = 0)
    {
        const auto memory = d_gpu->allocate(2 * block_bytes - spare);
        auto* const first = static_cast<char*>(memory->data());
        const probe_arguments arguments{ first + input, first + output };
        const auto stream = d_gpu->make_stream();
        stream->zero(first, block_bytes);
        stream->launch(*d_gpu->load({ spec }).front(), 1, &arguments, sizeof arguments);
        stream->synchronize();
    }

    void has_both_vendors_limits()
    {
        const auto amd_like = device::select("emulator:2").chosen;
        CPPUNIT_ASSERT_EQUAL(32, d_gpu->limits().warp_size);
        CPPUNIT_ASSERT_EQUAL(64, amd_like->limits().warp_size);
        assert_throws("shared memory", [&] { amd_like->load({ probe("any", 16385) }); });
        const probe_arguments none{};
        assert_throws("over the limit of 67108863", [&] {
            amd_like->make_stream()->launch(
                *amd_like->load({ probe() }).front(), 1 << 26, &none, sizeof none);
        });
        assert_throws("no emulator:3", [] { device::select("emulator:3"); });
    }

    /// Threads run backwards in one block and forwards in the next.
    void shows_a_missing_barrier()
    {
        const auto values = run_probe(*d_gpu, probe("reverse_probe<64, 64, false>"), 2);
        CPPUNIT_ASSERT(std::isnan(values[63]) && !std::isnan(values[0]));
        CPPUNIT_ASSERT(std::isnan(values[64]) && !std::isnan(values[127]));
    }

    void catches_a_divergent_barrier()
    {
        assert_throws("barrier", [&] { launch(probe("divergent_probe"), 0, 0); });
    }

    void refuses_clusters_that_cannot_run()
    {
        auto spec = probe();
        spec.cluster_blocks = 2;
        assert_throws("part of a cluster", [&] { run_probe(*d_gpu, spec, 3); });
        spec.cluster_blocks = d_gpu->limits().cluster_blocks + 1;
        assert_throws("needs clusters of 17", [&] { d_gpu->load({ spec }); });
    }

    void shows_blocks_that_trust_their_order()
    {
        constexpr std::size_t blocks = 5;
        const auto relay = [&](const std::string& options) {
            const auto spec = probe("relay_probe<" + options + ">");
            std::vector<float> values(1 + 2 * blocks);
            const auto memory = d_gpu->allocate(values.size() * sizeof(float));
            const probe_arguments arguments{ nullptr, memory->data() };
            const auto stream = d_gpu->make_stream();
            stream->zero(memory->data(), values.size() * sizeof(float));
            stream->launch(
                *d_gpu->load({ spec }).front(), blocks, &arguments, sizeof arguments);
            stream->download(
                values.data(), memory->data(), values.size() * sizeof(float));
            stream->synchronize();
            return values[2 * blocks];
        };
        CPPUNIT_ASSERT_EQUAL(float{ blocks }, relay("true, true"));
        CPPUNIT_ASSERT(relay("true, false") < blocks);
        assert_throws("a block that has not started", [&] { relay("false, true"); });
    }

    void catches_bad_accesses()
    {
        launch(probe("wide_copy_probe"), 0, 0);
        assert_throws("misaligned", [&] { launch(probe("wide_copy_probe"), 4, 0); });
        launch(probe(), 0, block_bytes);
        assert_throws("outside an allocation",
                      [&] { launch(probe(), 0, block_bytes, 4); });
        assert_throws("outside an allocation", [&] { launch(probe(), 0, -4); });
        assert_throws("outside shared memory",
                      [&] { launch(probe("reverse_probe<64>", 63), 0, 0); });
    }

    void keeps_memories_apart()
    {
        std::vector<char> host(256);
        const auto pinned = d_gpu->pin(host.data(), 128);
        const auto ours = d_gpu->allocate(256);
        const auto theirs = device::select("emulator:1").chosen->allocate(256);
        const auto stream = d_gpu->make_stream();
        assert_throws("allocation", [&] { stream->zero(ours->data(), 257); });
        assert_throws("allocation",
                      [&] { stream->copy(ours->data(), theirs->data(), 1); });
        assert_throws("as host",
                      [&] { stream->upload(ours->data(), theirs->data(), 1); });
        assert_throws("pinned", [&] { stream->upload(ours->data(), host.data(), 256); });
    }

    void poisons_new_memory()
    {
        double value = 0;
        const auto memory = d_gpu->allocate(sizeof value);
        const auto stream = d_gpu->make_stream();
        stream->download(&value, memory->data(), sizeof value);
        stream->synchronize();
        CPPUNIT_ASSERT(std::isnan(value));
    }

    void counts_calls_and_bytes()
    {
        run_probe(*d_gpu, probe(), 3);
        const std::map<std::string, std::int64_t> expected{
            { "allocate", 2 },
            { "launch", 1 },
            { "wait", 1 },
            { "upload_bytes", 3 * block_bytes },
            { "download_bytes", 3 * block_bytes },
            { "unpinned_bytes", 6 * block_bytes }
        };
        for (const auto& [counter, value] : expected)
            CPPUNIT_ASSERT_EQUAL_MESSAGE(counter, value, emulator::count(counter));
    }

    void fails_every_call_cleanly()
    {
        for (const char* kind : { "compile",
                                  "load",
                                  "allocate",
                                  "make_stream",
                                  "make_event",
                                  "upload",
                                  "launch",
                                  "download",
                                  "record",
                                  "wait",
                                  "execute" }) {
            // Cached code that fails to load is compiled again, and tried once more.
            emulator::fail(kind, 1, kind == std::string("load") ? 2 : 1);
            assert_throws("injected fault", [&] { run_probe(*d_gpu, probe(), 1); });
            emulator::reset();
            CPPUNIT_ASSERT(run_probe(*d_gpu, probe(), 1) == reversed_ramp(1));
        }
    }

    void refuses_pins_and_caps_memory()
    {
        char host = 0;
        emulator::fail("pin", 2);
        CPPUNIT_ASSERT(d_gpu->pin(&host, 1));
        CPPUNIT_ASSERT(!d_gpu->pin(&host, 1));
        CPPUNIT_ASSERT(d_gpu->pin(&host, 1));

        emulator::set("memory_bytes", 8 << 20);
        const auto held = d_gpu->allocate(5 << 20);
        assert_throws("needs 4 MiB more, and has 3 MiB free of 8 MiB",
                      [&] { d_gpu->allocate(4 << 20); });
    }

    void keeps_memory_while_it_hangs()
    {
        auto memory = d_gpu->allocate(block_bytes);
        const auto stream = d_gpu->make_stream();
        emulator::fail("hang");
        stream->zero(memory->data(), block_bytes);
        {
            const scoped_variable deadline("GPUFFT_TIMEOUT", "0.05");
            assert_throws<device::timeout>("within 0.05 s",
                                           [&] { stream->synchronize(); });
        }
        memory.reset();
        CPPUNIT_ASSERT(emulator::count("live_allocations") == 1);

        emulator::reset();
        stream->synchronize();
        CPPUNIT_ASSERT_EQUAL(d_gpu->total_bytes(), d_gpu->free_bytes());
    }

    void passes_a_failure_to_waiting_streams()
    {
        const auto memory = d_gpu->allocate(1);
        const auto first = d_gpu->make_stream();
        const auto second = d_gpu->make_stream();
        const auto point = d_gpu->make_event(false);
        emulator::fail("execute");
        first->zero(memory->data(), 1);
        first->record(*point);
        second->wait_for(*point);
        assert_throws("injected fault", [&] { second->synchronize(); });
    }

    void a_failed_wait_leaves_no_work_behind()
    {
        const auto memory = d_gpu->allocate(1);
        const auto stream = d_gpu->make_stream();
        for (const char* kind : { "record", "wait" }) {
            static char host = 0;
            host = 1;
            emulator::set("delay_us", 50000);
            stream->zero(memory->data(), 1);
            stream->download(&host, memory->data(), 1);
            emulator::fail(kind);
            assert_throws(kind, [&] { stream->synchronize(); });
            CPPUNIT_ASSERT_EQUAL(0, int{ host });
        }
    }

    std::shared_ptr<device::device> d_gpu = device::select("emulator").chosen;
};

CPPUNIT_TEST_SUITE_REGISTRATION(qa_emulator);

} // namespace gr::gpufft::test
