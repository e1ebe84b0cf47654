// SPDX-License-Identifier: GPL-3.0-or-later
#include "support/engine_runs.h"

#include "device/parallel.h"
#include "device/registry.h"
#include "support/devices.h"

#include <cppunit/TestAssert.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>

namespace gr::gpufft::test {

namespace {

template <class Real>
numbers with_typed_ports(device::device* gpu,
                         device::stream* stream,
                         const port_data& data,
                         const std::function<void(const engine::chunk&)>& work)
{
    std::vector<std::vector<Real>> host;
    host.reserve(data.inputs.size() + data.outputs);
    for (const numbers& input : data.inputs) {
        host.emplace_back(input.begin(), input.end());
    }
    host.resize(host.size() + data.outputs, std::vector<Real>(data.output_numbers, NAN));

    std::vector<std::unique_ptr<device::memory>> mirrors;
    engine::chunk ports;
    for (std::size_t i = 0; i < host.size(); ++i) {
        Real* address = host[i].data();
        if (gpu != nullptr) {
            mirrors.push_back(gpu->allocate(host[i].size() * sizeof(Real)));
            address = static_cast<Real*>(mirrors.back()->data());
            stream->upload(address, host[i].data(), host[i].size() * sizeof(Real));
        }
        if (i < data.inputs.size()) {
            ports.inputs.push_back(address);
        } else {
            ports.outputs.push_back(address);
        }
    }
    work(ports);

    numbers result;
    for (std::size_t i = data.inputs.size(); i < host.size(); ++i) {
        if (gpu != nullptr) {
            stream->download(
                host[i].data(), mirrors[i]->data(), host[i].size() * sizeof(Real));
            stream->synchronize();
        }
        result.insert(result.end(), host[i].begin(), host[i].end());
    }
    return result;
}

} // namespace

numbers random_numbers(std::size_t count, unsigned seed, bool is_double)
{
    std::mt19937_64 generator(seed);
    std::uniform_real_distribution<double> uniform(-1, 1);
    numbers values(count);
    for (double& value : values) {
        value = is_double ? uniform(generator) : static_cast<float>(uniform(generator));
    }
    return values;
}

double relative_error(const numbers& found, const numbers& exact)
{
    CPPUNIT_ASSERT_EQUAL(exact.size(), found.size());
    double error = 0;
    double total = 0;
    for (std::size_t i = 0; i < exact.size(); ++i) {
        error += (found[i] - exact[i]) * (found[i] - exact[i]);
        total += exact[i] * exact[i];
    }
    return std::sqrt(error / total);
}

double error_bound(std::size_t points, bool is_double)
{
    return is_double ? 2e-15 : points <= 16384 ? 4e-7 : 7e-7;
}

numbers with_ports(device::device* gpu,
                   device::stream* stream,
                   const port_data& data,
                   const std::function<void(const engine::chunk&)>& work)
{
    return data.is_double ? with_typed_ports<double>(gpu, stream, data, work)
                          : with_typed_ports<float>(gpu, stream, data, work);
}

void check_all(const std::vector<std::pair<std::string, std::function<double()>>>& cases)
{
    CPPUNIT_ASSERT(!cases.empty());
    std::vector<double> shares(cases.size());
    std::vector<std::string> faults(cases.size());
    device::in_parallel(cases.size(), [&](std::size_t i) {
        try {
            shares[i] = cases[i].second();
            if (!(shares[i] <= 1)) {
                faults[i] = "the error is " + std::to_string(shares[i]) + " of its bound";
            }
        } catch (const std::exception& thrown) {
            faults[i] = thrown.what();
        }
    });
    std::string report;
    for (std::size_t i = 0; i < cases.size(); ++i) {
        report += faults[i].empty() ? "" : cases[i].first + ": " + faults[i] + "\n";
    }
    CPPUNIT_ASSERT_MESSAGE(report, report.empty());
    const auto worst = std::max_element(shares.begin(), shares.end());
    std::cout << "\n"
              << cases.size() << " cases; the worst, "
              << cases[worst - shares.begin()].first << ", has " << *worst
              << " of its bound" << std::endl;
}

std::vector<std::shared_ptr<device::device>> devices_of_both_vendors()
{
    auto devices = gpu_devices();
    const auto& names = device_names();
    if (std::find(names.begin(), names.end(), "emulator") != names.end()) {
        devices.push_back(device::select("emulator:2").chosen);
    }
    return devices;
}

plan::transform_request
transform_of(std::vector<std::size_t> shape, plan::transform_kind kind, precision numbers)
{
    plan::transform_request request;
    request.kind = kind;
    request.inverse = kind == plan::transform_kind::half_to_real;
    request.precision = numbers;
    request.shape = std::move(shape);
    for (std::size_t axis = 0; axis < request.shape.size(); ++axis) {
        request.axes.push_back({ axis, {}, false });
    }
    return request;
}

} // namespace gr::gpufft::test
