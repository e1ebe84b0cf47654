// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace gr::gpufft::bench {

/// One thing to measure, written as "work=c2c,size=4096".
class job
{
public:
    explicit job(const std::string& text);

    std::string text(const std::string& key, const std::string& otherwise = "") const;
    std::size_t number(const std::string& key, std::size_t otherwise = 0) const;
    std::string work() const { return text("work"); }
    /// The axes of "size", written as "1024x256".
    std::vector<std::size_t> shape() const;
    /// Their product.
    std::size_t size() const;

private:
    std::map<std::string, std::string> d_fields;
};

/// The median of some measurements.
struct estimate {
    double median = 0;
    double spread = 0; ///< The interquartile range, over the median.
};

estimate estimate_of(std::vector<double> values);

/// A job's results, as one JSON object.
class row
{
public:
    void add(const std::string& key, const std::string& value);
    void add(const std::string& key, double value);
    /// With all its digits.
    void add_count(const std::string& key, std::size_t count);
    /// Adds 'key' and 'key'_spread.
    void add(const std::string& key, estimate value);
    /// The same for the rate of an amount of work, in 10^9 a second.
    void add_rate(const std::string& key, std::size_t amount, estimate seconds);

    std::string json() const { return "{" + d_members + "}"; }

private:
    void add_member(const std::string& key, const std::string& json);

    std::string d_members;
};

/// A job is prepared alongside others; what that gives is run with the machine to itself.
using measurement = std::function<void(row&)>;

/// For a class that prepares in its constructor and has measure(row&).
template <class Trial, class... Arguments>
measurement measurement_of(Arguments&... arguments)
{
    return [trial = std::make_shared<Trial>(arguments...)](row& results) {
        trial->measure(results);
    };
}

} // namespace gr::gpufft::bench
