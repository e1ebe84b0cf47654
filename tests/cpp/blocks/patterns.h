// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cppunit/TestAssert.h>
#include <gnuradio/blocks/vector_sink.h>
#include <gnuradio/gpufft/block.h>
#include <gnuradio/sync_block.h>
#include <gnuradio/top_block.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <vector>

/// Streams that repeat a pattern, which are cheap to make and to check bit for bit.
namespace gr::gpufft::test {

using pattern = std::vector<unsigned char>;

/// Floats from -1 to 1.
inline pattern noise(std::size_t bytes)
{
    std::mt19937 generator(bytes);
    std::uniform_real_distribution<float> uniform(-1, 1);
    std::vector<float> values(bytes / sizeof(float) + 1);
    std::generate(values.begin(), values.end(), [&] { return uniform(generator); });
    pattern stored(bytes);
    std::memcpy(stored.data(), values.data(), bytes);
    return stored;
}

/// A place in an endless repeat of a pattern.
class cursor
{
public:
    explicit cursor(pattern period) : d_period(std::move(period)) {}

    /// Calls visit(bytes so far, pattern, count) until 'bytes' have gone by.
    template <class Visit>
    void advance(std::size_t bytes, const Visit& visit)
    {
        for (std::size_t done = 0; done < bytes;) {
            const std::size_t count = std::min(bytes - done, d_period.size() - d_place);
            visit(done, &d_period[d_place], count);
            done += count;
            d_place = (d_place + count) % d_period.size();
        }
    }

private:
    pattern d_period;
    std::size_t d_place = 0;
};

/// Sends 'total' items, with a tag on the last.
class repeater : public sync_block
{
public:
    repeater(int item_bytes, pattern period, std::uint64_t total)
        : sync_block("repeater",
                     io_signature::make(0, 0, 0),
                     io_signature::make(1, 1, item_bytes)),
          d_item_bytes(item_bytes),
          d_cursor(std::move(period)),
          d_left(total)
    {}

    int work(int room,
             gr_vector_const_void_star& /*inputs*/,
             gr_vector_void_star& outputs) override
    {
        const auto items = std::min<std::uint64_t>(room, d_left);
        if (items == 0) {
            return WORK_DONE;
        }
        d_cursor.advance(items * d_item_bytes, [&](auto done, auto* next, auto count) {
            std::memcpy(static_cast<char*>(outputs[0]) + done, next, count);
        });
        d_left -= items;
        if (d_left == 0) {
            add_item_tag(
                0, nitems_written(0) + items - 1, pmt::intern("last"), pmt::PMT_T);
        }
        return static_cast<int>(items);
    }

private:
    std::size_t d_item_bytes;
    cursor d_cursor;
    std::uint64_t d_left;
};

class checker : public sync_block
{
public:
    checker(int item_bytes, pattern period)
        : sync_block("checker",
                     io_signature::make(1, 1, item_bytes),
                     io_signature::make(0, 0, 0)),
          d_item_bytes(item_bytes),
          d_cursor(std::move(period))
    {}

    int work(int items,
             gr_vector_const_void_star& inputs,
             gr_vector_void_star& /*outputs*/) override
    {
        d_cursor.advance(items * d_item_bytes, [&](auto done, auto* next, auto count) {
            const char* const got = static_cast<const char*>(inputs[0]) + done;
            d_wrong_pieces += std::memcmp(got, next, count) != 0 ? 1 : 0;
        });
        std::vector<tag_t> tags;
        get_tags_in_window(tags, 0, 0, items);
        for (const tag_t& tag : tags) {
            d_tags.push_back(tag.offset);
        }
        return items;
    }

    /// That all came right, with the repeater's tag on the last.
    void assert_got(std::uint64_t total)
    {
        CPPUNIT_ASSERT_EQUAL(total, nitems_read(0));
        CPPUNIT_ASSERT_EQUAL(0, d_wrong_pieces);
        CPPUNIT_ASSERT(d_tags == std::vector{ total - 1 });
    }

private:
    std::size_t d_item_bytes;
    cursor d_cursor;
    int d_wrong_pieces = 0;
    std::vector<std::uint64_t> d_tags;
};

inline int input_bytes(const basic_block_sptr& any)
{
    return any->input_signature()->sizeof_stream_item(0);
}

inline int output_bytes(const basic_block_sptr& any)
{
    return any->output_signature()->sizeof_stream_item(0);
}

/// Connects a new repeater to a block.
inline block_sptr feed(top_block& graph,
                       const basic_block_sptr& first,
                       const pattern& period,
                       std::uint64_t total)
{
    auto source = gnuradio::make_block_sptr<repeater>(input_bytes(first), period, total);
    graph.connect(source, 0, first, 0);
    return source;
}

/// Connects a block to a new checker.
inline std::shared_ptr<checker>
check(top_block& graph, const basic_block_sptr& last, const pattern& period)
{
    auto sink = gnuradio::make_block_sptr<checker>(output_bytes(last), period);
    graph.connect(last, 0, sink, 0);
    return sink;
}

/// What a block alone makes of the first 'total' items.
inline pattern
output_of(const std::shared_ptr<block>& alone, const pattern& period, std::uint64_t total)
{
    const auto graph = make_top_block("alone");
    const auto sink = blocks::vector_sink_b::make(output_bytes(alone), 1);
    feed(*graph, alone, period, total);
    graph->connect(alone, 0, sink, 0);
    graph->run();
    CPPUNIT_ASSERT_EQUAL(std::string(), alone->error());
    CPPUNIT_ASSERT(!sink->data().empty());
    return sink->data();
}

template <class Options>
Options on(const std::string& device, std::size_t batch_bytes = 0)
{
    Options options;
    options.device = device;
    options.batch_bytes = batch_bytes;
    return options;
}

} // namespace gr::gpufft::test
