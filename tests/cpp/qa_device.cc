// SPDX-License-Identifier: GPL-3.0-or-later

// What every device promises, real or emulated.

#include "device/offline.h"
#include "device/registry.h"
#include "support/devices.h"
#include "support/probes.h"
#include "support/skip.h"

#include <cppunit/extensions/HelperMacros.h>

#include <future>

namespace gr::gpufft::test {

class qa_device : public CppUnit::TestFixture
{
    CPPUNIT_TEST_SUITE(qa_device);
    CPPUNIT_TEST(runs_a_kernel);
    CPPUNIT_TEST(offers_all_of_its_shared_memory);
    CPPUNIT_TEST(copies_and_clears);
    CPPUNIT_TEST(orders_streams_by_events);
    CPPUNIT_TEST(refuses_overlapping_pins);
    CPPUNIT_TEST(serves_any_thread);
    CPPUNIT_TEST(shares_loaded_kernels);
    CPPUNIT_TEST(says_how_much_memory_is_missing);
    CPPUNIT_TEST(refuses_what_is_over_its_limits);
    CPPUNIT_TEST(reports_the_compilers_log);
    CPPUNIT_TEST(selects_by_name);
    CPPUNIT_TEST(refuses_bad_names);
    CPPUNIT_TEST(explains_an_absent_gpu);
    CPPUNIT_TEST(compiles_without_a_gpu);
    CPPUNIT_TEST(falls_back_to_ptx_for_a_newer_gpu);
    CPPUNIT_TEST_SUITE_END();

    static constexpr std::size_t count = 4 * std::size_t{ probe_threads };
    static constexpr std::size_t bytes = count * sizeof(float);

    static bool has_compiler(const std::string& architecture)
    {
        const auto why_not = device::offline::why_no_compiler(architecture);
        if (!why_not.empty())
            skip_part("compiling for " + architecture + ": " + why_not);
        return why_not.empty();
    }

    void runs_a_kernel()
    {
        for (const auto& gpu : gpu_devices())
            CPPUNIT_ASSERT(run_probe(*gpu, probe(), 1001) == reversed_ramp(1001));
    }

    void offers_all_of_its_shared_memory()
    {
        for (const auto& gpu : gpu_devices()) {
            const auto words = gpu->limits().shared_bytes_per_block / sizeof(float);
            const auto type = "reverse_probe<64, " + std::to_string(words) + ">";
            CPPUNIT_ASSERT(run_probe(*gpu, probe(type, words), 3) == reversed_ramp(3));
        }
    }

    void copies_and_clears()
    {
        for (const auto& gpu : gpu_devices()) {
            auto expected = ramp(count);
            std::vector<float> result(count);
            const auto first = gpu->allocate(bytes);
            const auto second = gpu->allocate(bytes);
            CPPUNIT_ASSERT(reinterpret_cast<std::uintptr_t>(first->data()) % 256 == 0);
            const auto stream = gpu->make_stream();
            stream->upload(first->data(), expected.data(), bytes);
            stream->zero(static_cast<float*>(first->data()) + 5, 3 * sizeof(float));
            stream->copy(second->data(), first->data(), bytes);
            stream->copy(nullptr, nullptr, 0);
            stream->download(result.data(), second->data(), bytes);
            stream->synchronize();
            std::fill_n(expected.begin() + 5, 3, 0.0F);
            CPPUNIT_ASSERT(result == expected);
        }
    }

    void orders_streams_by_events()
    {
        for (const auto& gpu : gpu_devices()) {
            const auto sent = ramp(1 << 22);
            const auto size = sent.size() * sizeof(float);
            std::vector<float> received(sent.size());
            const auto memory = gpu->allocate(size);
            const auto up = gpu->make_stream();
            const auto down = gpu->make_stream();
            const auto start = gpu->make_event(true);
            const auto end = gpu->make_event(true);
            CPPUNIT_ASSERT(start->done());
            up->record(*start);
            up->upload(memory->data(), sent.data(), size);
            up->record(*end);
            down->wait_for(*end);
            down->download(received.data(), memory->data(), size);
            down->synchronize();
            CPPUNIT_ASSERT(end->done());
            CPPUNIT_ASSERT(received == sent);
            CPPUNIT_ASSERT(end->seconds_since(*start) > 0);
        }
    }

    void refuses_overlapping_pins()
    {
        for (const auto& gpu : gpu_devices()) {
            std::vector<char> host(1 << 20);
            auto whole = gpu->pin(host.data(), host.size());
            CPPUNIT_ASSERT(whole);
            CPPUNIT_ASSERT(!gpu->pin(&host[1 << 16], 1 << 16));
            whole.reset();
            const auto part = gpu->pin(&host[1 << 16], 1 << 16);
            CPPUNIT_ASSERT(part);
            CPPUNIT_ASSERT(!gpu->pin(host.data(), host.size()));
        }
    }

    void serves_any_thread()
    {
        for (const auto& gpu : gpu_devices()) {
            std::vector<std::future<std::vector<float>>> results(8);
            for (auto& result : results)
                result = std::async(std::launch::async,
                                    [&] { return run_probe(*gpu, probe(), 50); });
            for (auto& result : results)
                CPPUNIT_ASSERT(result.get() == reversed_ramp(50));
        }
    }

    void shares_loaded_kernels()
    {
        for (const auto& gpu : gpu_devices()) {
            const auto kernels =
                gpu->load({ probe(), probe("wide_copy_probe"), probe() });
            CPPUNIT_ASSERT(kernels[0] == kernels[2] && kernels[0] != kernels[1]);
            CPPUNIT_ASSERT(gpu->load({ probe() }).front() == kernels[0]);
        }
    }

    void says_how_much_memory_is_missing()
    {
        for (const auto& gpu : gpu_devices()) {
            assert_throws("needs 8388608 MiB more, and has",
                          [&] { gpu->allocate(std::size_t{ 1 } << 43); });
            CPPUNIT_ASSERT(gpu->free_bytes() <= gpu->total_bytes());
            CPPUNIT_ASSERT(gpu->allocate(0)->data());
        }
    }

    void refuses_what_is_over_its_limits()
    {
        for (const auto& gpu : gpu_devices()) {
            auto crowded = probe();
            crowded.threads = gpu->limits().threads_per_block + 1;
            assert_throws("threads per block", [&] { gpu->load({ crowded }); });
            auto greedy = probe();
            greedy.shared_bytes = gpu->limits().shared_bytes_per_block + 1;
            assert_throws("shared memory", [&] { gpu->load({ greedy }); });

            const auto kernel = gpu->load({ probe() }).front();
            const probe_arguments none{};
            assert_throws("over the limit", [&] {
                gpu->make_stream()->launch(*kernel, 1ULL << 31, &none, sizeof none);
            });
        }
    }

    void reports_the_compilers_log()
    {
        for (const auto& gpu : gpu_devices())
            assert_throws("error:", [&] { gpu->load({ probe(), probe("no_probe") }); });
    }

    void selects_by_name()
    {
        CPPUNIT_ASSERT(!device::select("cpu").chosen);
        const auto names = device::available();
        CPPUNIT_ASSERT_EQUAL(std::string("cpu"), names.back());
        for (const auto& gpu : gpu_devices()) {
            CPPUNIT_ASSERT(std::count(names.begin(), names.end(), gpu->name()) == 1);
            CPPUNIT_ASSERT(device::select(gpu->name()).chosen == gpu);
            const scoped_variable chosen("GPUFFT_DEVICE", gpu->name().c_str());
            CPPUNIT_ASSERT(device::select("auto").chosen == gpu);
            CPPUNIT_ASSERT(!device::select("cpu").chosen);
        }
    }

    void refuses_bad_names()
    {
        for (const std::string name :
             { "", "GPU", "gpu:", "gpu:-1", "gpu:1x", "gpu0", "cpu:0", "tpu" })
            assert_throws<std::invalid_argument>("'" + name + "'",
                                                 [&] { device::select(name); });
        CPPUNIT_ASSERT_THROW(device::select("gpu:999"), device::error);
        const scoped_variable chosen("GPUFFT_DEVICE", "tpu");
        assert_throws<std::invalid_argument>("GPUFFT_DEVICE",
                                             [] { device::select("auto"); });
    }

    void explains_an_absent_gpu()
    {
        const scoped_variable unset("GPUFFT_DEVICE", nullptr);
        const auto automatic = device::select("auto");
        CPPUNIT_ASSERT_EQUAL(bool(automatic.chosen), automatic.why_cpu.empty());
        if (automatic.chosen)
            CPPUNIT_ASSERT(automatic.chosen == device::select("gpu").chosen);
        else
            assert_throws(automatic.why_cpu, [] { device::select("gpu"); });
    }

    void compiles_without_a_gpu()
    {
        for (const char* architecture :
             { "sm_90", "gfx90a:sramecc+:xnack-", "gfx1030" }) {
            if (!has_compiler(architecture))
                continue;
            const auto binaries = device::offline::compile(
                { probe(), probe("spilling_probe") }, architecture);
            CPPUNIT_ASSERT_EQUAL(std::string("ELF"), binaries[0].code.substr(1, 3));
            CPPUNIT_ASSERT(binaries[0].registers > 0);
            CPPUNIT_ASSERT_EQUAL(0, binaries[0].spilled_bytes);
            CPPUNIT_ASSERT(binaries[1].spilled_bytes >= 2048);
            assert_throws("error:", [&] {
                device::offline::compile({ probe("no_probe") }, architecture);
            });
        }
    }

    void falls_back_to_ptx_for_a_newer_gpu()
    {
        if (!has_compiler("sm_990"))
            return;
        const auto code = device::offline::compile({ probe() }, "sm_990").front().code;
        CPPUNIT_ASSERT(code.find(".entry gpufft_entry") != std::string::npos);
        assert_throws("older CUDA",
                      [] { device::offline::compile({ probe() }, "sm_20"); });
    }
};

CPPUNIT_TEST_SUITE_REGISTRATION(qa_device);

} // namespace gr::gpufft::test
