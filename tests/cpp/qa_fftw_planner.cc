// SPDX-License-Identifier: GPL-3.0-or-later
#include "maths/fftw_planner_lock.h"
#include "support/skip.h"

#include <cppunit/extensions/HelperMacros.h>
#include <gnuradio/fft/fft.h>

#include <dlfcn.h>

namespace gr::gpufft {
namespace {

class qa_fftw_planner : public CppUnit::TestFixture
{
    CPPUNIT_TEST_SUITE(qa_fftw_planner);
    CPPUNIT_TEST(test_stock_threads_do_not_reach_our_plans);
    CPPUNIT_TEST_SUITE_END();

    void test_stock_threads_do_not_reach_our_plans()
    {
        const gr::fft::fft_complex_fwd stock(16, 4);
        const auto threads =
            reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "fftwf_planner_nthreads"));
        if (threads == nullptr || threads() == 1) {
            return test::skip("this GNU Radio leaves no thread count in FFTW's planner");
        }
        const auto lock = maths::lock_fftw_planner();
        CPPUNIT_ASSERT_EQUAL(1, threads());
    }
};

CPPUNIT_TEST_SUITE_REGISTRATION(qa_fftw_planner);

} // namespace
} // namespace gr::gpufft
