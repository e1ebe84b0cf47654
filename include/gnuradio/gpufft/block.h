// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/block.h>
#include <gnuradio/gpufft/api.h>
#include <gnuradio/gpufft/options.h>

#include <cstdint>
#include <memory>
#include <string>

namespace gr::gpufft {

namespace stream {
class operation;
class driver;
} // namespace stream

/// The base of every block here.
///
/// make() and the setters throw std::invalid_argument for a bad argument, and
/// std::runtime_error for a missing or failing device. Setters may be called from any
/// thread, and take effect between frames. A block that fails while running ends its
/// stream, and gives the cause in error(), in the log and on the message port "error".
class GPUFFT_API block : public gr::block
{
public:
    ~block() override;

    /// Where the block runs. Starts with "gpu", "cpu" or "emulator".
    std::string device() const;
    /// The algorithm and its passes.
    std::string plan() const;
    /// Empty unless the block has failed.
    std::string error() const;
    /// Samples sent to the device so far. Those that were already there do not count.
    std::uint64_t bytes_uploaded() const;
    /// Results fetched so far. Those that only the device reads do not count.
    std::uint64_t bytes_downloaded() const;

    bool check_topology(int ninputs, int noutputs) override;
    bool start() override;
    bool stop() override;
    int fixed_rate_ninput_to_noutput(int ninput) override;
    int fixed_rate_noutput_to_ninput(int noutput) override;
    void forecast(int noutput_items, gr_vector_int& ninput_items_required) override;
    int general_work(int noutput_items,
                     gr_vector_int& ninput_items,
                     gr_vector_const_void_star& input_items,
                     gr_vector_void_star& output_items) override;

protected:
    block(const std::string& name, const std::shared_ptr<stream::operation>& work);

private:
    std::unique_ptr<stream::driver> d_driver;
};

} // namespace gr::gpufft
