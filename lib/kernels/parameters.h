// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Every stage has a type 'parameters': first those of the stages among its template
// arguments, in order, and then its own tables and numbers. The planner lays them out by
// that rule alone, eight bytes to each, so a narrower one is declared alignas(8).

#include "position.h"

namespace gr::gpufft::kernels {

/// For a stage that would have none.
struct no_parameters {
    int64 unused;
};

/// Entries that no kernel writes.
template <class Entry>
struct table {
    GPUFFT_INLINE Entry operator()(position n) const { return look_up(n.in(entries)); }

    const Entry* entries;
};

/// Any number of stages side by side.
template <class First, class... Rest>
struct stage_list {
    struct parameters {
        typename First::parameters first;
        typename stage_list<Rest...>::parameters rest;
    };

    /// body(stage, its parameters)
    template <class Body>
    GPUFFT_INLINE void for_each(const parameters& given, const Body& body)
    {
        body(first, given.first);
        rest.for_each(given.rest, body);
    }

    First first;
    stage_list<Rest...> rest;
};

template <class Last>
struct stage_list<Last> {
    struct parameters {
        typename Last::parameters first;
    };

    template <class Body>
    GPUFFT_INLINE void for_each(const parameters& given, const Body& body)
    {
        body(first, given.first);
    }

    Last first;
};

} // namespace gr::gpufft::kernels
