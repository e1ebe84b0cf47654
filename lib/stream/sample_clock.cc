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
    const auto items =
        static_cast<long double>(static_cast<std::int64_t>(item - from.item));
    const long double fraction = from.fraction + items / rate();
    const auto seconds = static_cast<long double>(from.seconds);
    // What rounds up to a whole second counts as one.
    const long double whole =
        std::clamp(std::floor(fraction + 0x1p-54L), -seconds, 0x1p63L - seconds);
    const auto rest = static_cast<double>(fraction - whole);
    return { item,
             static_cast<std::uint64_t>(seconds + whole),
             std::abs(rest) < 0x1p-53 ? 0 : rest };
}

void sample_clock::observe(const ticked_tag& next)
{
    if (const auto time = time_in(next)) {
        d_known = time;
    } else if (const double tagged = rate_in(next.tag); tagged != 0) {
        if (d_known && d_tagged_rate != 0 && tagged != d_tagged_rate) {
            d_known = moved(*d_known, next.tick * d_tick_items + next.tag.offset);
        }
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
    const auto value_from = [&](const moment& from) {
        const moment time = moved(from, first_item);
        return pmt::make_tuple(pmt::from_uint64(time.seconds),
                               pmt::from_double(time.fraction));
    };
    bool has_time = false, has_rate = false;
    for (auto each = tags.rbegin(); each != tags.rend(); ++each) {
        has_rate = has_rate || rate_in(each->tag) != 0;
        if (const auto time = time_in(*each)) {
            // Only the newest has been followed through changes of rate.
            const bool is_newest = !std::exchange(has_time, true) && d_known;
            if (rate() != 0 && time->item != first_item) {
                each->tag.value = value_from(is_newest ? *d_known : *time);
            }
        }
    }
    if (d_stamps_all && d_known && !has_time) {
        d_lacks_rate = d_lacks_rate || rate() == 0;
        if (rate() != 0) {
            tags.push_back(new_tag(time_key(), value_from(*d_known)));
        }
    }
    if (d_tagged_rate != 0 &&
        std::exchange(d_told_ticks, ticks_per_result) != ticks_per_result && !has_rate) {
        tags.push_back(new_tag(rate_key(), pmt::from_double(d_tagged_rate)));
    }
}

} // namespace gr::gpufft::stream
