// SPDX-License-Identifier: GPL-3.0-or-later
#include "device/registry.h"
#include "emulator/control.h"
#include "support/engine_runs.h"

#include <cppunit/extensions/HelperMacros.h>

namespace gr::gpufft::test {

class qa_scratch : public CppUnit::TestFixture
{
    CPPUNIT_TEST_SUITE(qa_scratch);
    CPPUNIT_TEST(yields_to_memory_that_is_taken_later);
    CPPUNIT_TEST_SUITE_END();

public:
    void tearDown() override { emulator::reset(); }

private:
    static constexpr std::size_t side = 67; ///< A large prime, so the axes stay apart.
    static constexpr std::size_t frames = 16;
    static constexpr std::size_t frame_numbers = 2 * side * side;

    /// Of one chunk, which finds only so much memory free.
    static numbers transformed(std::int64_t free_frames)
    {
        emulator::reset();
        const auto gpu = device::select("emulator").chosen;
        const std::shared_ptr<device::stream> stream = gpu->make_stream();
        const auto engine = engine::make_gpu_engine(gpu, stream);
        const auto processor =
            engine->make(transform_of({ side, side }, plan::transform_kind::complex));
        const std::size_t count = frames * frame_numbers;
        const port_data data{ false, { random_numbers(count, 1, false) }, 1, count };
        return with_ports(gpu.get(), stream.get(), data, [&](engine::chunk work) {
            constexpr std::int64_t frame_bytes = frame_numbers * sizeof(float);
            emulator::set("memory_bytes",
                          emulator::count("live_bytes") + free_frames * frame_bytes);
            work.frames = frames;
            processor->run(work);
        });
    }

    static void yields_to_memory_that_is_taken_later()
    {
        const numbers expected = transformed(4 * frames);
        const std::int64_t launches = emulator::count("launch");
        for (const int free_frames : { 0, 6 }) {
            CPPUNIT_ASSERT(transformed(free_frames) == expected);
            CPPUNIT_ASSERT(emulator::count("launch") > launches);
        }
    }
};

CPPUNIT_TEST_SUITE_REGISTRATION(qa_scratch);

} // namespace gr::gpufft::test
