// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/large_vector.h"

#include <complex>
#include <initializer_list>
#include <memory>
#include <vector>

namespace gr::gpufft::plan {

/// An array that never changes, so that copies of a request can share it.
template <class T>
class values
{
public:
    values() : values(std::vector<T>{}) {}
    values(std::initializer_list<T> all) : values(std::vector<T>(all)) {}
    values(std::vector<T> all)
        : d_all(new std::vector<T>(std::move(all)), [](std::vector<T>* last) {
              recycle(std::move(*last));
              delete last;
          })
    {}

    const std::vector<T>& all() const { return *d_all; }
    std::size_t size() const { return d_all->size(); }
    bool empty() const { return d_all->empty(); }
    const T& operator[](std::size_t index) const { return (*d_all)[index]; }
    auto begin() const { return d_all->begin(); }
    auto end() const { return d_all->end(); }

    bool operator==(const values& other) const
    {
        return d_all == other.d_all || all() == other.all();
    }

private:
    std::shared_ptr<const std::vector<T>> d_all;
};

using complex_vector = std::vector<std::complex<double>>;
using real_values = values<double>;
using complex_values = values<std::complex<double>>;

} // namespace gr::gpufft::plan
