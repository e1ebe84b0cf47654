// SPDX-License-Identifier: GPL-3.0-or-later
#include "engine/cpu/wisdom.h"

#include "device/digest.h"
#include "device/disk_cache.h"

#include <string>

namespace gr::gpufft::engine::cpu {

namespace {

std::string all_wisdom()
{
    std::string text;
    fftwf_export_wisdom(
        [](char letter, void* whole) { *static_cast<std::string*>(whole) += letter; },
        &text);
    return text;
}

} // namespace

fftwf_plan measured_plan(const std::function<fftwf_plan(unsigned)>& plan_with)
{
    constexpr unsigned if_known = FFTW_MEASURE | FFTW_WISDOM_ONLY;
    if (fftwf_plan known = plan_with(if_known)) {
        return known;
    }
    // One entry holds every length. FFTW ignores wisdom from another build of itself.
    const auto cache = device::disk_cache::from_environment();
    const std::string key = device::digest({ "wisdom", fftwf_version });
    if (const auto kept = cache.find(key)) {
        fftwf_import_wisdom_from_string(kept->c_str());
        if (fftwf_plan known = plan_with(if_known)) {
            return known;
        }
    }
    fftwf_plan measured = plan_with(FFTW_MEASURE);
    cache.store(key, all_wisdom());
    return measured;
}

} // namespace gr::gpufft::engine::cpu
