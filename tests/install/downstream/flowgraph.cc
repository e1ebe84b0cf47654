// SPDX-License-Identifier: GPL-3.0-or-later

#include <gnuradio/blocks/vector_sink.h>
#include <gnuradio/blocks/vector_source.h>
#include <gnuradio/gpufft/fft.h>
#include <gnuradio/top_block.h>

#include <iostream>
#include <vector>

int main()
{
    constexpr unsigned size = 4;
    const auto source = gr::blocks::vector_source_c::make({ 1, 2, 3, 4 }, false, size);
    const auto fft = gr::gpufft::fft::make(size);
    const auto sink = gr::blocks::vector_sink_c::make(size);

    const auto graph = gr::make_top_block("downstream");
    graph->connect(source, 0, fft, 0);
    graph->connect(fft, 0, sink, 0);
    graph->run();

    const std::vector<gr_complex> expected{ 10, { -2, 2 }, -2, { -2, -2 } };
    const bool is_right = sink->data() == expected;
    std::cout << "The C++ flowgraph on " << fft->device() << " is "
              << (is_right ? "right" : "wrong") << '\n';
    return is_right ? 0 : 1;
}
