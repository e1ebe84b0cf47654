// SPDX-License-Identifier: GPL-3.0-or-later
#include "engine/gpu/kept_tuning.h"

#include "device/digest.h"
#include "device/disk_cache.h"
#include "device/kernel_headers.h"

#include <limits>
#include <sstream>

// An entry is a line of the weights, and then a line for each fastest plan. The cache
// checks that it is whole, and the key that this version wrote it.
namespace gr::gpufft::engine {

namespace {

device::disk_cache cache() { return device::disk_cache::from_environment("tunings"); }

std::string what_was_timed()
{
    std::vector<std::string_view> parts{ GPUFFT_VERSION };
    for (const auto& [name, member] : plan::all_weights) {
        parts.emplace_back(name);
    }
    for (const auto& [name, text] : device::kernel_headers()) {
        parts.emplace_back(text);
    }
    return device::digest(parts);
}

std::string key_of(const device::device& gpu)
{
    static const std::string version = what_was_timed();
    const std::string name = gpu.name();
    // Cards of one model share it, whatever their numbers.
    const std::string model = name.substr(name.find(' ') + 1);
    return device::digest({ version,
                            model,
                            gpu.limits().architecture,
                            std::to_string(gpu.limits().processors) });
}

template <class Tuning, class Visit>
void for_each_weight(Tuning& measured, const Visit& visit)
{
    for (const plan::weight_set set : plan::weight_sets) {
        for (const auto& [name, member] : plan::all_weights) {
            visit(measured.*set.*member);
        }
    }
}

/// All but the radices, which come last.
template <class Entry, class Visit>
void for_each_field(Entry& fastest, const Visit& visit)
{
    auto& [kind, plan] = fastest;
    for (auto& feature : kind) {
        visit(feature);
    }
    const auto all = [&](auto&... fields) { (visit(fields), ...); };
    all(plan.team, plan.lines, plan.resident_blocks, plan.staged_in, plan.staged_out);
}

std::string as_text(const plan::tuning& measured)
{
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text.precision(std::numeric_limits<double>::max_digits10);
    for_each_weight(measured, [&](double weight) { text << weight << ' '; });
    for (const auto& fastest : measured.fastest) {
        text << '\n';
        for_each_field(fastest, [&](int field) { text << field << ' '; });
        for (const int radix : fastest.second.radices) {
            text << radix << ' ';
        }
    }
    return text.str();
}

} // namespace

std::optional<plan::tuning> kept_tuning(const device::device& gpu)
{
    const auto entry = cache().find(key_of(gpu));
    if (!entry) {
        return std::nullopt;
    }
    plan::tuning kept{ gpu.limits().architecture, {}, {}, {} };
    std::istringstream text(*entry);
    text.imbue(std::locale::classic());
    for_each_weight(kept, [&](double& weight) { text >> weight; });
    for (std::string line; std::getline(text >> std::ws, line);) {
        std::istringstream words(line);
        auto& fastest = kept.fastest.emplace_back();
        for_each_field(fastest, [&](auto& field) { words >> field; });
        for (int radix = 0; words >> radix;) {
            fastest.second.radices.push_back(radix);
        }
    }
    return kept;
}

plan::tuning tuning_of(const device::device& gpu)
{
    auto kept = kept_tuning(gpu);
    return kept ? std::move(*kept) : plan::tuning_for(gpu.limits().architecture);
}

void keep_tuning(const device::device& gpu, const plan::tuning& measured)
{
    const std::string text = as_text(measured);
    cache().store(key_of(gpu), text);
    if (cache().find(key_of(gpu)) != text) {
        throw std::runtime_error("the cache cannot be written: set GPUFFT_CACHE_DIR");
    }
}

void forget_tuning(const device::device& gpu) { cache().erase(key_of(gpu)); }

} // namespace gr::gpufft::engine
