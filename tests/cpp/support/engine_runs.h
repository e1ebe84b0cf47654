// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "engine/engine.h"
#include "plan/programs/planner.h"

#include <functional>
#include <string>
#include <vector>

/// Runs engines on host data. Numbers are held as doubles whatever the ports' type.
namespace gr::gpufft::test {

using numbers = std::vector<double>;

/// Uniform, and exactly representable in f32 unless 'is_double'.
numbers random_numbers(std::size_t count, unsigned seed, bool is_double);

double relative_error(const numbers& found, const numbers& exact);

/// The project's bound on the relative error of a transform of this many points.
double error_bound(std::size_t points, bool is_double);

/// Buffers of f32 or f64 ports, on a device or, with none, on the host.
struct port_data {
    bool is_double = false;
    std::vector<numbers> inputs;
    std::size_t outputs = 1;
    std::size_t output_numbers = 0; ///< On each port.
};

/// Hands 'work' the ports' addresses, and gives the outputs, one port after the other.
numbers with_ports(device::device* gpu,
                   device::stream* stream,
                   const port_data& data,
                   const std::function<void(const engine::chunk&)>& work);

/// The same chunk, with every port moved on.
inline engine::chunk
advanced(engine::chunk work, std::size_t input_bytes, std::size_t output_bytes)
{
    for (const void*& input : work.inputs) {
        input = static_cast<const char*>(input) + input_bytes;
    }
    for (void*& output : work.outputs) {
        output = static_cast<char*>(output) + output_bytes;
    }
    return work;
}

/// Of a tick on each input, and of a result on each output.
inline std::size_t input_bytes(const plan::program& program)
{
    return program.framing.inputs.at(0).bytes();
}
inline std::size_t output_bytes(const plan::program& program)
{
    return program.framing.outputs.at(0).bytes();
}

/// Checks the cases on every core, and fails with all that went wrong. A case gives its
/// error as a share of its bound; the worst is printed.
void check_all(const std::vector<std::pair<std::string, std::function<double()>>>& cases);

/// gpu_devices(), and with the emulator its twin that has AMD's limits.
std::vector<std::shared_ptr<device::device>> devices_of_both_vendors();

/// A request for all axes of the shape.
plan::transform_request transform_of(std::vector<std::size_t> shape,
                                     plan::transform_kind kind,
                                     precision numbers = precision::f32);

} // namespace gr::gpufft::test
