// SPDX-License-Identifier: GPL-3.0-or-later
#include "stream/sample_clock.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace gr::gpufft::stream {

namespace {

const pmt::pmt_t& time_key()
{
    static const pmt::pmt_t key = pmt::intern("rx_time");
    return key;
}

const pmt::pmt_t& rate_key()
{
    static const pmt::pmt_t key = pmt::intern("rx_rate");
    return key;
}

bool is_whole(const pmt::pmt_t& value)
{
    return pmt::is_uint64(value) || (pmt::is_integer(value) && pmt::to_long(value) >= 0);
}

/// NaN if it is none.
double number_in(const pmt::pmt_t& value)
{
    return pmt::is_real(value) ? pmt::to_double(value)
           : is_whole(value)   ? static_cast<double>(pmt::to_uint64(value))
                               : std::nan("");
}

ticked_tag new_tag(const pmt::pmt_t& key, const pmt::pmt_t& value)
{
    ticked_tag made;
    made.tag.key = key;
    made.tag.value = value;
    return made;
}

} // namespace

double rate_in(const tag_t& tag)
{
    const double rate = tag.key == rate_key() ? number_in(tag.value) : 0;
    return std::isfinite(rate) && rate > 0 ? rate : 0;
}

std::optional<sample_clock::moment> sample_clock::time_in(const ticked_tag& any) const
{
    const pmt::pmt_t& value = any.tag.value;
    if (any.tag.key != time_key() || !pmt::is_tuple(value) || pmt::length(value) != 2 ||
        !is_whole(pmt::tuple_ref(value, 0)) ||
        !std::isfinite(number_in(pmt::tuple_ref(value, 1)))) {
        return std::nullopt;
    }
    return moment{ any.tick * d_tick_items + any.tag.offset,
                   pmt::to_uint64(pmt::tuple_ref(value, 0)),
                   number_in(pmt::tuple_ref(value, 1)) };
}

/// The seconds cannot be negative, so before 0 the fraction is.
sample_clock::moment sample_clock::moved(const moment& from, std::uint64_t item) const
{
    const long double fraction = from.fraction + d_rates.seconds_between(from.item, item);
    const auto seconds = static_cast<long double>(from.seconds);
    // What rounds up to a whole second counts as one.
    const long double whole =
        std::clamp(std::floor(fraction + 0x1p-54L), -seconds, 0x1p63L - seconds);
    const auto rest = static_cast<double>(fraction - whole);
    return { item,
             static_cast<std::uint64_t>(seconds + whole),
             std::abs(rest) < 0x1p-53 ? 0 : rest };
}

std::optional<pmt::pmt_t> sample_clock::value_at(const moment& from, std::uint64_t item)
{
    if (item != from.item && d_rates.empty()) {
        d_lacks_rate = true;
        return std::nullopt;
    }
    const moment time = item == from.item ? from : moved(from, item);
    return pmt::make_tuple(pmt::from_uint64(time.seconds),
                           pmt::from_double(time.fraction));
}

void sample_clock::assume_rate(double rate, std::uint64_t tick)
{
    if (d_tagged_rate == 0 && rate == 0) {
        d_rates.clear();
    } else if (d_tagged_rate == 0) {
        d_rates.change(tick * d_tick_items, rate);
    }
}

void sample_clock::observe(const ticked_tag& next)
{
    if (const auto time = time_in(next)) {
        d_known = time;
    } else if (const double tagged = rate_in(next.tag); tagged != 0) {
        d_rates.change(next.tick * d_tick_items + next.tag.offset, tagged);
        d_tagged_rate = tagged;
    }
}

bool sample_clock::adds_tags(double ticks_per_result) const
{
    return (d_stamps_all && d_known) ||
           (d_tagged_rate != 0 && d_told_ticks != ticks_per_result);
}

void sample_clock::rewrite(std::vector<ticked_tag>& tags,
                           std::uint64_t first_tick,
                           double ticks_per_result)
{
    const std::uint64_t first_item = first_tick * d_tick_items;
    bool has_time = false, has_rate = false;
    for (ticked_tag& each : tags) {
        has_rate = has_rate || rate_in(each.tag) != 0;
        if (const auto time = time_in(each)) {
            has_time = true;
            each.tag.value = value_at(*time, first_item).value_or(each.tag.value);
        }
    }
    if (d_stamps_all && d_known && !has_time) {
        if (const auto value = value_at(*d_known, first_item)) {
            tags.push_back(new_tag(time_key(), *value));
        }
    }
    if (d_rates.changes_by(first_item)) {
        if (d_known) {
            d_known = moved(*d_known, first_item);
        }
        d_rates.forget_before(first_item);
    }
    if (d_tagged_rate != 0 &&
        std::exchange(d_told_ticks, ticks_per_result) != ticks_per_result && !has_rate) {
        tags.push_back(new_tag(rate_key(), pmt::from_double(d_tagged_rate)));
    }
}

} // namespace gr::gpufft::stream
