// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace gr::gpufft::plan {

/// Leaves the items with the lowest scores, lowest first. Ties keep their order, so that
/// a plan does not depend on the standard library.
template <class Item, class Score>
void keep_lowest(std::vector<Item>& items, std::size_t count, const Score& score)
{
    std::vector<std::pair<double, std::size_t>> ranks;
    ranks.reserve(items.size());
    for (const Item& item : items) {
        ranks.emplace_back(score(item), ranks.size());
    }
    std::sort(ranks.begin(), ranks.end());
    ranks.resize(std::min(ranks.size(), count));

    std::vector<Item> kept;
    kept.reserve(ranks.size());
    for (const auto& rank : ranks) {
        kept.push_back(std::move(items[rank.second]));
    }
    items = std::move(kept);
}

} // namespace gr::gpufft::plan
