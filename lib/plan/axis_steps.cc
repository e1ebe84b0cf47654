// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/axis_steps.h"

#include "plan/algorithms.h"
#include "plan/factors.h"
#include "plan/line_names.h"
#include "plan/type_name.h"

#include <algorithm>

namespace gr::gpufft::plan {

namespace {

constexpr const char* header = "transform.h";
constexpr const char* unstaged = "unstaged";
constexpr int untangle_threads = 256;

/// The template arguments of kernels::transform_kernel, less the tile.
struct kernel_parts {
    std::string lines;
    std::string source;
    std::string method;
    std::string sink;
    std::string prologue = unstaged;
    std::string epilogue = unstaged;

    std::string type(const line_names& names) const
    {
        return instance("transform_kernel",
                        names.tile,
                        lines,
                        prologue,
                        source,
                        method,
                        sink,
                        epilogue);
    }
};

class axis_builder
{
public:
    axis_builder(program& whole, const axis_job& job, const route& way, axis_ends ends)
        : d_whole(whole),
          d_job(job),
          d_way(way),
          d_ends(std::move(ends)),
          d_tables(job.is_double)
    {
        add_method_tables();
        if (job.untangled) {
            d_fine = add_tangle_twiddles(d_ends.tables, job.length, job.is_double);
        }
    }

    void add_steps()
    {
        if (d_way.split.size() == 1) {
            add_whole_sequences();
            return;
        }
        if (d_way.cluster_blocks > 1) {
            add_cluster();
            return;
        }
        add_columns_down(convolution_input(d_ends.source), 0);
        if (d_way.method == method::mixed_radix) {
            const line_names names(d_way.passes.back());
            add_pass(names, transposed_rows(names, work("from_work", 0)));
            return;
        }
        if (d_way.method == method::convolving) {
            add_columns_down(d_ends.operand, 1);
        }
        const std::string bins = d_job.untangled ? work("to_work", 1) : d_ends.sink;
        add_filtered_rows(bins);
        add_columns_up(convolution_output(bins));
        if (d_job.untangled) {
            add_untangling();
        }
    }

private:
    void add_method_tables()
    {
        table_set& tables = d_ends.tables;
        if (d_way.method == method::bluestein) {
            const auto made = d_tables.bluestein(d_job.length, d_ends.zoom, d_way.split);
            tables[kernels::chirp_before] = made.before;
            tables[kernels::filter_spectrum] = made.filter;
            tables[kernels::chirp_after] = made.after;
        } else if (d_way.method == method::rader) {
            const auto made = d_tables.rader(d_job.length, d_way.split);
            tables[kernels::gather_order] = made.before;
            tables[kernels::filter_spectrum] = made.filter;
            tables[kernels::scatter_order] = made.after;
        } else if (d_way.method == method::direct) {
            tables[kernels::forward_twiddles] =
                table_maker(true).roots(d_job.length, 1, d_job.length);
        }
    }

    /// Wraps a stage so that it keeps to the first 'count' elements of a padded line.
    std::string
    within(const char* limit, const std::string& stage, std::size_t count) const
    {
        return count < d_way.length ? instance(limit, stage, count) : stage;
    }

    std::string convolution_input(const std::string& samples) const
    {
        switch (d_way.method) {
        case method::bluestein:
            return within("zero_padded", instance("chirped", samples), d_job.length);
        case method::rader:
            return within("zero_padded", instance("gathered", samples), d_job.length - 1);
        default:
            return within("zero_padded", samples, d_job.length);
        }
    }

    std::string convolution_output(const std::string& bins) const
    {
        const auto kept = [&](const std::string& stage, std::size_t count) {
            return within("truncated", instance("store_conjugate", stage), count);
        };
        switch (d_way.method) {
        case method::bluestein:
            return kept(instance("dechirped", bins),
                        d_ends.zoom ? d_ends.zoom->points : d_job.length);
        case method::rader:
            return kept(instance("scattered", bins), d_job.length - 1);
        case method::filtering:
        case method::convolving:
            return kept(bins, d_job.length);
        default:
            return bins;
        }
    }

    std::string method_name(const line_names& names,
                            const std::string& samples,
                            const std::string& operand,
                            const std::string& bins) const
    {
        switch (d_way.method) {
        case method::mixed_radix:
            return instance("mixed_radix", names.forward);
        case method::direct:
            return instance("direct", names.tile, d_job.length);
        case method::rader:
            return instance("rader", names.forward, names.backward, samples, bins);
        case method::convolving:
            return instance("convolving", names.forward, names.backward, operand);
        default:
            return instance("filtering", names.forward, names.backward);
        }
    }

    std::string work(const char* stage, int operand)
    {
        // Rader's convolution is one shorter than its bins, which a real transform parks.
        const std::size_t length =
            operand == 0 ? d_way.length : std::max(d_way.length, d_job.length);
        const std::size_t stride = length * d_job.inner;
        d_whole.reserve(operand == 0 ? buffer::work_0 : buffer::work_1,
                        d_ends.outer * stride * (d_job.is_double ? 16 : 8));
        return instance(stage, real_name(d_job.is_double), stride, d_job.inner, operand);
    }

    /// The product of the split's factors after this one.
    std::size_t after(std::size_t level) const { return product(d_way.split, level + 1); }

    std::string lines_in_place(std::size_t level) const
    {
        const std::size_t length = d_way.split[level];
        return instance("lines_in_place",
                        d_job.inner,
                        d_way.length / length / after(level),
                        length,
                        after(level));
    }

    step& append(step made, std::size_t lines_per_sequence)
    {
        made.lines_per_frame = d_ends.outer * d_job.inner * lines_per_sequence;
        made.input = d_ends.input;
        made.output = d_ends.output;
        made.tables.insert(d_ends.tables.begin(), d_ends.tables.end());
        return d_whole.steps.emplace_back(std::move(made));
    }

    step& add_pass(const line_names& names, const kernel_parts& parts)
    {
        const std::size_t lines = d_way.length / names.choice.task.length;
        return append(names.make_step(header, parts.type(names)),
                      names.choice.task.mirrored ? divide_up(lines, 2) : lines);
    }

    void add_whole_sequences()
    {
        const line_names names(d_way.passes.front());
        const line_plan& plan = names.choice.plan;
        const std::string samples =
            plan.staged_in ? instance("from_shared", names.tile) : d_ends.source;
        const std::string bins =
            plan.staged_out ? instance("to_shared", names.tile) : d_ends.sink;
        kernel_parts parts{ lines_in_place(0),
                            convolution_input(samples),
                            method_name(names, samples, d_ends.operand, bins),
                            convolution_output(bins) };
        if (plan.staged_in) {
            parts.prologue = instance("stage_in", d_ends.source, d_job.length);
        }
        if (plan.staged_out) {
            parts.epilogue = instance(
                d_job.untangled ? "untangle" : "stage_out", d_ends.sink, d_job.length);
        }
        add_pass(names, parts);
    }

    step& add_columns(const line_choice& choice,
                      std::size_t level,
                      bool down,
                      const std::string& source,
                      const std::string& sink)
    {
        const line_names names(choice);
        const std::size_t columns = after(level);
        const char* when = down ? "step_twiddles::after" : "step_twiddles::before";
        step& added = add_pass(names,
                               { lines_in_place(level),
                                 source,
                                 instance("mixed_radix", names.forward, when, columns),
                                 sink });
        const std::size_t length = choice.task.length;
        const std::size_t radix =
            down ? choice.plan.radices.back() : choice.plan.radices.front();
        added.tables[kernels::fine_step_twiddles] =
            d_tables.step_twiddles(0, length / radix, 1, columns, length * columns);
        added.tables[kernels::coarse_step_twiddles] = d_tables.step_twiddles(
            1, radix - 1, length / radix, columns, length * columns);
        return added;
    }

    void add_columns_down(const std::string& source, int operand)
    {
        for (std::size_t level = 0; level + 1 < d_way.split.size(); ++level) {
            add_columns(d_way.passes[level],
                        level,
                        true,
                        level == 0 ? source : work("from_work", operand),
                        work("to_work", operand));
        }
    }

    /// The way down, mirrored: the DFT matrix is its own transpose.
    void add_columns_up(const std::string& sink)
    {
        for (std::size_t level = d_way.split.size() - 1; level-- > 0;) {
            add_columns(d_way.passes[d_way.passes.size() - 1 - level],
                        level,
                        false,
                        work("from_work", 0),
                        level == 0 ? sink : work("to_work", 0));
        }
    }

    void add_filtered_rows(const std::string& bins)
    {
        const std::size_t level = d_way.split.size() - 1;
        const line_names names(d_way.passes[level]);
        const std::string operand =
            d_way.method == method::convolving ? work("from_work", 1) : "";
        add_pass(names,
                 { lines_in_place(level),
                   work("from_work", 0),
                   method_name(names, d_ends.source, operand, bins),
                   work("to_work", 0) });
    }

    kernel_parts transposed_rows(const line_names& names, const std::string& source) const
    {
        const std::size_t first = d_way.split.front();
        const std::size_t length = d_way.split.back();
        kernel_parts parts{ instance(d_job.untangled ? "lines_mirrored"
                                                     : "lines_transposed",
                                     d_job.inner,
                                     first,
                                     d_way.length / first / length,
                                     length),
                            source,
                            instance("mixed_radix", names.forward),
                            d_ends.sink };
        if (d_job.untangled) {
            parts.sink = instance("to_shared", names.tile);
            parts.epilogue =
                instance("untangle_mirrored", d_ends.sink, d_way.length, length, d_fine);
        }
        return parts;
    }

    /// One step, made of the two that the passes would be.
    void add_cluster()
    {
        const line_names names(d_way.passes.back());
        const kernel_parts parts = transposed_rows(
            names,
            instance("from_cluster", real_name(d_job.is_double), d_way.split.back()));
        const step rows = names.make_step(header, parts.type(names));
        const std::string sink = instance("to_cluster", names.tile, parts.lines);
        step& both = add_columns(d_way.passes.front(), 0, true, d_ends.source, sink);

        const std::size_t share = d_way.length / d_way.cluster_blocks;
        both.kernel.header = "cluster.h";
        both.kernel.type = instance("cluster_kernel", both.kernel.type, rows.kernel.type);
        both.kernel.shared_bytes =
            std::max({ both.kernel.shared_bytes,
                       names.shared_bytes,
                       share * names.choice.task.element_bytes() });
        both.kernel.cluster_blocks = d_way.cluster_blocks;
        if (names.choice.plan.radices.size() > 1) {
            both.tables[kernels::row_twiddles] =
                rows.tables.at(kernels::forward_twiddles);
        }
        both.choice = {};
    }

    void add_untangling()
    {
        step made;
        made.kernel = { header,
                        instance("untangle_kernel",
                                 work("from_work", 1),
                                 d_ends.sink,
                                 d_job.inner,
                                 d_job.length,
                                 d_fine,
                                 untangle_threads),
                        untangle_threads };
        made.lines_per_block = untangle_threads;
        append(std::move(made), d_job.length / 2 + 1);
    }

    program& d_whole;
    const axis_job& d_job;
    const route& d_way;
    axis_ends d_ends;
    table_maker d_tables;
    std::size_t d_fine = 0;
};

std::string method_text(const axis_job& job, const route& way)
{
    const std::string through = " through " + std::to_string(way.length);
    switch (way.method) {
    case method::mixed_radix:
        return job.algorithm == algorithm::automatic ? "mixed" : name_of(job.algorithm);
    case method::direct:
        return "direct";
    case method::rader:
        return "rader" + through;
    case method::bluestein:
        return "bluestein" + through;
    default:
        return "convolution" + through;
    }
}

} // namespace

void add_axis(program& whole, const axis_job& job, const route& way, axis_ends ends)
{
    axis_builder(whole, job, way, std::move(ends)).add_steps();
    whole.description +=
        (whole.description.empty() ? "" : "; then ") + describe(job, way);
}

std::size_t add_tangle_twiddles(table_set& tables, std::size_t half, bool is_double)
{
    constexpr std::size_t longest_whole_table = 1 << 15; // Longer than any one line.
    constexpr std::size_t fine = 2048;
    const table_maker maker(is_double);
    if (half <= longest_whole_table) {
        tables[kernels::tangle_twiddles] = maker.roots(half, 1, 2 * half);
        return 0;
    }
    tables[kernels::tangle_twiddles] = maker.roots(fine, 1, 2 * half);
    tables[kernels::coarse_tangle_twiddles] =
        maker.roots(divide_up(half, fine), fine, 2 * half);
    return fine;
}

std::string describe(const axis_job& job, const route& way)
{
    std::string text = std::to_string(job.length) + " points by " + method_text(job, way);
    if (way.method == method::direct) {
        return text;
    }
    const std::size_t passes = way.passes.size();
    text +=
        passes == 1 ? " in one pass (" : " in " + std::to_string(passes) + " passes (";
    for (std::size_t i = 0; i < passes; ++i) {
        text += (i == 0 ? "" : ", ") + describe(way.passes[i].plan);
    }
    const std::string blocks = std::to_string(way.cluster_blocks);
    return text +
           (way.cluster_blocks > 1 ? ") within a cluster of " + blocks + " blocks" : ")");
}

} // namespace gr::gpufft::plan
