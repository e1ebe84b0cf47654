// SPDX-License-Identifier: GPL-3.0-or-later
#include "measurements.h"
#include "workbench.h"

#include <algorithm>
#include <cstdlib>

namespace gr::gpufft::bench {
namespace {

estimate link_rate(workbench& bench, traffic both)
{
    constexpr std::size_t page_bytes = 4096;
    const std::size_t bytes = std::min<std::size_t>(bench.bytes, 128 << 20);
    const std::unique_ptr<void, void (*)(void*)> host(
        std::aligned_alloc(page_bytes, 2 * bytes), std::free);
    if (!host) {
        throw std::bad_alloc();
    }
    auto* sent = static_cast<std::byte*>(host.get());
    const auto pinning = bench.gpu->pin(sent, 2 * bytes);
    if (!pinning) {
        throw std::runtime_error("the driver refused to pin memory");
    }
    bench.stream->download(sent, bench.noise_f32->data(), bytes);

    const std::size_t part = bytes / std::max(both.up, both.down);
    const bool both_ways = both.down != 0;

    // The second stream forks from the timed one and joins it again.
    const auto back = bench.gpu->make_stream();
    const auto fork = bench.gpu->make_event(false), join = bench.gpu->make_event(false);
    const estimate seconds = bench.seconds([&] {
        if (both_ways) {
            bench.stream->record(*fork);
            back->wait_for(*fork);
            back->download(sent + bytes, bench.noise_f32->data(), both.down * part);
            back->record(*join);
        }
        bench.stream->upload(bench.output->data(), sent, both.up * part);
        if (both_ways) {
            bench.stream->wait_for(*join);
        }
    });
    return { static_cast<double>(bytes) / seconds.median / 1e9, seconds.spread };
}

} // namespace

measurement prepare_link(const job& task, workbench& bench)
{
    const traffic both{ 1, task.work() == "both_ways" ? 1U : 0U };
    return [&bench, both](row& results) { results.add("link", link_rate(bench, both)); };
}

measurement beside_link(measurement flowgraph, traffic both, workbench& bench)
{
    return [&bench, both, flowgraph = std::move(flowgraph)](row& results) {
        const double before = link_rate(bench, both).median;
        flowgraph(results);
        results.add("link_beside", std::max(before, link_rate(bench, both).median));
    };
}

} // namespace gr::gpufft::bench
