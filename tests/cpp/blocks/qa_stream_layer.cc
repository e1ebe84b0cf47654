// SPDX-License-Identifier: GPL-3.0-or-later

// The stream layer through the C++ interface, with no Python in the process, so that it
// also runs under ThreadSanitizer.

#include "blocks/patterns.h"
#include "stream/ring.h"
#include "support/devices.h"

#include <cppunit/extensions/HelperMacros.h>
#include <gnuradio/block_detail.h>
#include <gnuradio/blocks/null_sink.h>
#include <gnuradio/buffer_double_mapped.h>
#include <gnuradio/gpufft/convert.h>
#include <gnuradio/gpufft/fft_filter.h>
#include <gnuradio/gpufft/multiply.h>
#include <gnuradio/gpufft/rfft.h>
#include <gnuradio/gpufft/spectrum.h>
#include <gnuradio/host_buffer.h>

#include <atomic>
#include <future>
#include <thread>

namespace gr::gpufft::test {
namespace {

constexpr std::size_t size = 64;
constexpr std::size_t frame_bytes = size * sizeof(gr_complex);

multiply::sptr times(double factor,
                     std::size_t length,
                     const std::string& device,
                     std::size_t batch_bytes)
{
    auto options = on<multiply_options>(device, batch_bytes);
    options.by = { factor };
    options.ports = ports::stream;
    return multiply::make(length, options);
}

const stream::ring* ring_after(const block_sptr& writer)
{
    return dynamic_cast<const stream::ring*>(writer->detail()->output(0).get());
}

/// Copies samples, through buffers of a type that is neither the stock one nor ours.
class foreign_copy : public sync_block
{
public:
    explicit foreign_copy(const io_signature::sptr& both = signature())
        : sync_block("foreign_copy", both, both)
    {}

    int work(int items,
             gr_vector_const_void_star& inputs,
             gr_vector_void_star& outputs) override
    {
        std::memcpy(outputs[0], inputs[0], items * sizeof(gr_complex));
        return items;
    }

private:
    static io_signature::sptr signature()
    {
        return io_signature::make(1, 1, sizeof(gr_complex), host_buffer::type);
    }
};

/// Runs a flowgraph while another thread calls 'meddle' over and over.
template <class Meddle>
void run_while(top_block& graph, const Meddle& meddle)
{
    std::atomic<bool> finished{ false };
    auto meddler = std::async(std::launch::async, [&] {
        while (!finished) {
            meddle();
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    });
    graph.run();
    finished = true;
    meddler.get();
}

} // namespace

class qa_stream_layer : public CppUnit::TestFixture
{
    CPPUNIT_TEST_SUITE(qa_stream_layer);
    CPPUNIT_TEST(our_ring_passes_for_the_stock_type);
    CPPUNIT_TEST(an_odd_vector_length_does_not_balloon_the_ring);
    CPPUNIT_TEST(odd_items_lap_the_ring);
    CPPUNIT_TEST(the_user_can_cap_the_ring);
    CPPUNIT_TEST(works_beside_another_buffer_type);
    CPPUNIT_TEST(another_block_may_copy_our_signature);
    CPPUNIT_TEST(frames_are_exact_while_setters_are_called);
    CPPUNIT_TEST(carried_state_is_whole_while_setters_are_called);
    CPPUNIT_TEST_SUITE_END();

    const pattern d_noise = noise(101 * frame_bytes);

    /// GNU Radio does not document that buffer types compare by name.
    void our_ring_passes_for_the_stock_type()
    {
        constexpr std::size_t batch_bytes = 1 << 20;
        const auto ours = times(1, size, "cpu", batch_bytes);
        CPPUNIT_ASSERT(ours->output_signature()->stream_buffer_type(0) ==
                       buffer_double_mapped::type);

        const auto graph = make_top_block("ring");
        const auto source = feed(*graph, ours, d_noise, size);
        const auto sink = check(*graph, ours, d_noise);
        graph->run();
        sink->assert_got(size);
        CPPUNIT_ASSERT(ring_after(ours) != nullptr);
        CPPUNIT_ASSERT(source->detail()->output(0)->bufsize() * sizeof(gr_complex) >=
                       2 * batch_bytes);
        CPPUNIT_ASSERT_EQUAL(1.0, ours->relative_rate());
    }

    void an_odd_vector_length_does_not_balloon_the_ring()
    {
        // The batch that a GPU takes by default for these frames.
        const auto ours =
            rfft::make(1 << 20, on<rfft_options>("cpu", 3 * ((4 << 20) + 8)));
        const auto graph = make_top_block("odd");
        feed(*graph, ours, d_noise, 0);
        graph->connect(ours, 0, blocks::null_sink::make(output_bytes(ours)), 0);
        graph->run();
        CPPUNIT_ASSERT(ring_after(ours)->mapped_bytes() / 2 < 32 << 20);
    }

    void odd_items_lap_the_ring()
    {
        for (const std::string& device : device_names()) {
            // Enough for the ring's index to wrap too, which takes 'length' laps.
            constexpr std::size_t length = 33;
            constexpr std::uint64_t frames = 20011;
            const auto ours = convert::make(length,
                                            sample_format::cf32,
                                            sample_format::cf32,
                                            on<convert_options>(device, 20000));
            const auto graph = make_top_block("laps");
            feed(*graph, ours, d_noise, frames);
            const auto sink = check(*graph, ours, d_noise);
            graph->run();
            sink->assert_got(frames);
        }
    }

    void the_user_can_cap_the_ring()
    {
        const auto ours = times(1, size, "cpu", 0);
        ours->set_max_output_buffer(4 * size);
        CPPUNIT_ASSERT(output_of(ours, d_noise, 101 * size) == d_noise);
        CPPUNIT_ASSERT_EQUAL(4 * size, std::size_t{ ring_after(ours)->bufsize() });
    }

    void works_beside_another_buffer_type()
    {
        for (const std::string& device : device_names()) {
            constexpr std::uint64_t total = 1009 * size;
            const auto first = times(2, size, device, 20000);
            const auto between = gnuradio::make_block_sptr<foreign_copy>();
            const auto last = times(0.5, size, device, 20000);
            const auto graph = make_top_block("foreign");
            feed(*graph, first, d_noise, total);
            graph->connect(first, 0, between, 0);
            graph->connect(between, 0, last, 0);
            const auto sink = check(*graph, last, d_noise);
            graph->run();
            CPPUNIT_ASSERT(ring_after(first) == nullptr);
            sink->assert_got(total);
            between->set_detail(nullptr); // It and its host_buffers own each other.
        }
    }

    void another_block_may_copy_our_signature()
    {
        const auto copy = gnuradio::make_block_sptr<foreign_copy>(
            times(1, size, "cpu", 0)->output_signature());
        const auto graph = make_top_block("copied signature");
        feed(*graph, copy, d_noise, 1000 * size);
        const auto sink = check(*graph, copy, d_noise);
        graph->run();
        sink->assert_got(1000 * size);
        CPPUNIT_ASSERT(ring_after(copy) == nullptr);
    }

    void frames_are_exact_while_setters_are_called()
    {
        for (const std::string& device : device_names()) {
            constexpr std::uint64_t total = 3 * size * 1009;
            const auto first = times(2, size, device, 1 << 19);
            const auto resident = times(0.5, 3, device, 30000);
            const auto on_cpu = times(0.5, size, "cpu", 0);
            const auto sibling = times(1, size, device, 50000);
            const auto graph = make_top_block("setters");
            graph->connect(feed(*graph, first, d_noise, total), 0, sibling, 0);
            graph->connect(first, 0, resident, 0);
            graph->connect(first, 0, on_cpu, 0);
            const std::array sinks{ check(*graph, resident, d_noise),
                                    check(*graph, on_cpu, d_noise),
                                    check(*graph, sibling, d_noise) };
            run_while(*graph, [&] {
                first->set_by(complex_values(size, 2));
                on_cpu->set_by({ 0.5 });
                CPPUNIT_ASSERT(!first->plan().empty() && first->error().empty());
                CPPUNIT_ASSERT_EQUAL(std::uint64_t{ 0 }, resident->bytes_uploaded());
            });
            for (const auto& sink : sinks) {
                sink->assert_got(total);
            }
        }
    }

    void carried_state_is_whole_while_setters_are_called()
    {
        for (const std::string& device : device_names()) {
            auto options = on<spectrum_options>(device, 10000);
            options.hop = size / 2;
            options.average = 202;
            const auto averager = spectrum::make(size, options);
            const std::uint64_t period = d_noise.size() / sizeof(gr_complex);
            const pattern expected =
                output_of(spectrum::make(size, options), d_noise, period + size / 2);

            const std::vector<float> taps(33, 1);
            const auto filter =
                fft_filter_ccf::make(1, taps, 1, on<block_options>(device, 10000));
            const auto sums = blocks::vector_sink_c::make();
            const std::uint64_t total = 9 * period + size / 2;

            const auto graph = make_top_block("carried");
            feed(*graph, averager, d_noise, total);
            const auto spectra = blocks::vector_sink_b::make(output_bytes(averager), 1);
            graph->connect(averager, 0, spectra, 0);
            feed(*graph, filter, { 0, 0, 0x80, 0x3f, 0, 0, 0, 0 }, total); // Ones.
            graph->connect(filter, 0, sums, 0);
            run_while(*graph, [&] {
                averager->set_window("hann");
                averager->set_average(options.average);
                filter->set_taps(filter->taps());
            });

            const pattern got = spectra->data();
            CPPUNIT_ASSERT_EQUAL(9 * expected.size(), got.size());
            for (std::size_t start = 0; start < got.size(); start += expected.size()) {
                CPPUNIT_ASSERT(std::equal(expected.begin(), expected.end(), &got[start]));
            }
            const std::vector<gr_complex> filtered = sums->data();
            CPPUNIT_ASSERT_EQUAL(total, filtered.size());
            for (std::size_t index = 0; index < total; ++index) {
                CPPUNIT_ASSERT_DOUBLES_EQUAL(
                    std::min(index + 1, taps.size()), filtered[index].real(), 1e-4);
            }
        }
    }
};

CPPUNIT_TEST_SUITE_REGISTRATION(qa_stream_layer);

} // namespace gr::gpufft::test
