// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/launch/axis_launches.h"

#include "plan/factors.h"
#include "plan/launch/line_names.h"
#include "plan/launch/tables.h"
#include "plan/request/algorithms.h"

#include <algorithm>

namespace gr::gpufft::plan {

namespace {

constexpr const char* header = "transform.h";
constexpr int untangle_threads = 256;

/// The template arguments of kernels::transform_kernel, less the tile.
struct kernel_parts {
    std::string lines;
    stage source;
    stage method;
    stage sink;
    stage prologue{ "unstaged", {} };
    stage epilogue{ "unstaged", {} };

    stage kernel(const line_names& names) const
    {
        return nest("transform_kernel",
                    names.tile,
                    lines,
                    prologue,
                    source,
                    method,
                    sink,
                    epilogue);
    }
};

convolution_tables
tables_for(const axis_job& job, const route& way, const axis_ends& ends)
{
    const table_maker maker(job.is_double);
    if (way.method == method::bluestein) {
        return job.zoom_points != 0 ? maker.zoom(job.length, job.zoom_points, way.split)
                                    : maker.bluestein(job.length, way.split);
    }
    return way.method == method::rader ? maker.rader(job.length, way.split)
                                       : convolution_tables{ 0, ends.filter, 0 };
}

class axis_builder
{
public:
    axis_builder(program& whole,
                 const axis_job& job,
                 const route& way,
                 const axis_ends& ends)
        : d_whole(whole),
          d_job(job),
          d_way(way),
          d_ends(ends),
          d_tables(tables_for(job, way, ends))
    {}

    void add_launches()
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
            const std::size_t level = d_way.split.size() - 1;
            add_pass(names, level, transposed_rows(names, work("from_work", 0)));
            if (level == 1 && d_job.inner == 1 && !d_job.untangled) {
                launch& rows = d_whole.launches.back();
                rows.spent = d_ends.work.operands.front();
                rows.spent_line_bytes =
                    d_way.split.back() * names.choice.task.element_bytes();
            }
            return;
        }
        if (d_way.method == method::convolving) {
            add_columns_down(d_ends.operand, 1);
        }
        const stage bins = d_job.untangled ? work("to_work", 1) : d_ends.sink;
        add_filtered_rows(bins);
        add_columns_up(convolution_output(bins));
        if (d_job.untangled) {
            add_untangling();
        }
    }

private:
    /// Wraps a stage so that it keeps to the first 'count' elements of a padded line.
    stage within(const char* limit, const stage& inner, std::size_t count) const
    {
        return count < d_way.length ? nest(limit, inner, count) : inner;
    }

    stage convolution_input(const stage& samples) const
    {
        switch (d_way.method) {
        case method::bluestein:
            return within("zero_padded",
                          nest("chirped", samples).owning({ d_tables.before }),
                          d_job.length);
        case method::rader:
            return within("zero_padded",
                          nest("gathered", samples).owning({ d_tables.before }),
                          d_job.length - 1);
        default:
            return within("zero_padded", samples, d_job.length);
        }
    }

    stage convolution_output(const stage& bins) const
    {
        const auto kept = [&](const stage& inner, std::size_t count) {
            return within("truncated", nest("store_conjugate", inner), count);
        };
        switch (d_way.method) {
        case method::bluestein:
            return kept(nest("dechirped", bins).owning({ d_tables.after }),
                        d_job.zoom_points != 0 ? d_job.zoom_points : d_job.length);
        case method::rader:
            return kept(nest("scattered", bins).owning({ d_tables.after }),
                        d_job.length - 1);
        case method::filtering:
        case method::convolving:
            return kept(bins, d_job.length);
        default:
            return bins;
        }
    }

    stage method_stage(const line_names& names,
                       const stage& samples,
                       const stage& operand,
                       const stage& bins) const
    {
        switch (d_way.method) {
        case method::mixed_radix:
            return nest("mixed_radix", names.forward);
        case method::direct:
            return nest("direct", names.tile, d_job.length)
                .owning({ table_maker(true).roots(d_job.length, 1, d_job.length) });
        case method::rader:
            return nest("rader", names.forward, names.backward, samples, bins)
                .owning({ d_tables.filter });
        case method::convolving:
            return nest("convolving", names.forward, names.backward, operand);
        default:
            return nest("filtering", names.forward, names.backward)
                .owning({ d_tables.filter });
        }
    }

    stage work(const char* name, int operand) const
    {
        // Rader's convolution is one shorter than its bins, which a real transform parks.
        const std::size_t length =
            operand == 0 ? d_way.length : std::max(d_way.length, d_job.length);
        const std::size_t stride = length * d_job.inner;
        const std::shared_ptr<region>& memory = d_ends.work.operands.at(operand);
        memory->bytes =
            std::max(memory->bytes, d_ends.outer * stride * (d_job.is_double ? 16 : 8));
        return nest(name, real_name(d_job.is_double), stride, d_job.inner)
            .owning({ argument(memory) });
    }

    /// The product of the split's factors after this one.
    std::size_t after(std::size_t level) const { return product(d_way.split, level + 1); }

    /// What transforms the lines of one of the split's factors.
    stage core(const line_names& names, std::size_t level) const
    {
        if (!d_way.pads(level)) {
            return names.forward;
        }
        const std::size_t size = d_way.split[level], padded = names.choice.task.length;
        const auto tables = table_maker(d_job.is_double).bluestein(size, { padded });
        return nest("bluestein_core", names.forward, names.backward, size)
            .owning({ tables.before, tables.filter });
    }

    std::string lines_in_place(std::size_t level) const
    {
        const std::size_t length = d_way.split[level];
        return nest("lines_in_place",
                    d_job.inner,
                    d_way.length / length / after(level),
                    length,
                    after(level))
            .type;
    }

    void append(launch made, std::size_t lines_per_sequence, std::size_t lines_per_block)
    {
        made.cover_lines(d_ends.outer * d_job.inner * lines_per_sequence,
                         lines_per_block);
        d_whole.count_in_32_bits(made.lines_per_unit);
        d_whole.launches.push_back(std::move(made));
    }

    void add_pass(const line_names& names, std::size_t level, const kernel_parts& parts)
    {
        const std::size_t together = names.choice.task.mirrored ? 2 : 1;
        append(names.launch_of(header, parts.kernel(names)),
               divide_up(d_way.length / d_way.split[level], together),
               names.choice.plan.lines / together);
    }

    void add_whole_sequences()
    {
        const line_names names(d_way.passes.front());
        const line_plan& plan = names.choice.plan;
        const stage samples = plan.staged_in ? names.staged : d_ends.source;
        const stage bins = plan.staged_out ? nest("to_shared", names.tile) : d_ends.sink;
        kernel_parts parts{ lines_in_place(0),
                            convolution_input(samples),
                            method_stage(names, samples, d_ends.operand, bins),
                            convolution_output(bins) };
        // Only the first half of a real signal's spectrum need be staged.
        const bool is_plain = d_way.method == method::mixed_radix;
        const std::size_t half = d_job.length / 2 + 1;
        if (plan.staged_in && d_job.tangled) {
            parts.prologue = nest("tangle_in", d_ends.source, d_job.length);
        } else if (plan.staged_in && d_job.hermitian && is_plain) {
            parts.prologue = nest("stage_in", d_ends.source, half, samples.type);
            parts.source = nest("hermitian", samples, d_job.length);
        } else if (plan.staged_in) {
            parts.prologue = nest("stage_in", d_ends.source, d_job.length, samples.type);
            if (d_job.truncated && is_plain) {
                parts.source = nest("load_real", samples);
            }
        }
        if (d_job.untangled) {
            parts.epilogue = nest("untangle", d_ends.sink, d_job.length)
                                 .owning(tangle_twiddles(d_job).tables);
        } else if (plan.staged_out && d_job.truncated && is_plain) {
            parts.sink = nest("truncated", bins, half);
            parts.epilogue = nest("stage_out", d_ends.sink, half);
        } else if (plan.staged_out) {
            parts.epilogue = nest("stage_out", d_ends.sink, d_job.length);
            if (d_job.hermitian && is_plain) {
                parts.sink = nest("store_real", bins);
            }
        }
        add_pass(names, 0, parts);
    }

    kernel_parts columns(const line_names& names,
                         std::size_t level,
                         bool down,
                         const stage& source,
                         const stage& sink) const
    {
        const table_maker maker(d_job.is_double);
        const std::size_t count = after(level) / d_job.run();
        if (count == 1) {
            return { lines_in_place(level),
                     source,
                     nest("mixed_radix", core(names, level)),
                     sink };
        }
        const std::size_t length = names.choice.task.length;
        const std::vector<int>& radices = names.choice.plan.radices;
        // A convolution ends with the radix that it began with.
        const std::size_t radix =
            down && !d_way.pads(level) ? radices.back() : radices.front();
        const std::size_t order = d_way.split[level] * count;
        const char* when = down ? "step_twiddles::after" : "step_twiddles::before";
        return { lines_in_place(level),
                 source,
                 nest("mixed_radix_column", core(names, level), when, count, d_job.run())
                     .owning({ maker.step_twiddles(0, length / radix, 1, count, order),
                               maker.step_twiddles(
                                   1, radix - 1, length / radix, count, order) }),
                 sink };
    }

    void add_columns_down(const stage& source, int operand)
    {
        for (std::size_t level = 0; level + 1 < d_way.split.size(); ++level) {
            const line_names names(d_way.passes[level]);
            add_pass(names,
                     level,
                     columns(names,
                             level,
                             true,
                             level == 0 ? source : work("from_work", operand),
                             work("to_work", operand)));
        }
    }

    /// The way down, mirrored: the DFT matrix is its own transpose.
    void add_columns_up(const stage& sink)
    {
        for (std::size_t level = d_way.split.size() - 1; level-- > 0;) {
            const line_names names(d_way.passes[d_way.passes.size() - 1 - level]);
            add_pass(names,
                     level,
                     columns(names,
                             level,
                             false,
                             work("from_work", 0),
                             level == 0 ? sink : work("to_work", 0)));
        }
    }

    void add_filtered_rows(const stage& bins)
    {
        const std::size_t level = d_way.split.size() - 1;
        const line_names names(d_way.passes[level]);
        const stage operand =
            d_way.method == method::convolving ? work("from_work", 1) : stage{};
        add_pass(names,
                 level,
                 { lines_in_place(level),
                   work("from_work", 0),
                   method_stage(names, d_ends.source, operand, bins),
                   work("to_work", 0) });
    }

    kernel_parts transposed_rows(const line_names& names, const stage& source) const
    {
        const std::size_t first = d_way.split.front();
        const std::size_t length = d_way.split.back();
        kernel_parts parts{ nest(d_job.untangled ? "lines_mirrored" : "lines_transposed",
                                 d_job.inner,
                                 first,
                                 d_way.length / first / length,
                                 length)
                                .type,
                            source,
                            nest("mixed_radix", core(names, d_way.split.size() - 1)),
                            d_ends.sink };
        if (!d_job.spans.empty()) {
            parts.lines = nest("lines_interleaved", first, length, d_job.run()).type;
        }
        if (d_job.untangled) {
            const tangle_twiddles twiddles(d_job);
            parts.sink = nest("to_shared", names.tile);
            parts.epilogue =
                nest(
                    "untangle_mirrored", d_ends.sink, d_way.length, length, twiddles.fine)
                    .owning(twiddles.tables);
        }
        return parts;
    }

    /// One launch, made of the two that the passes would be.
    void add_cluster()
    {
        const line_names column_names(d_way.passes.front());
        const line_names row_names(d_way.passes.back());
        const kernel_parts rows = transposed_rows(
            row_names,
            nest("from_cluster", real_name(d_job.is_double), d_way.split.back()));
        const kernel_parts first =
            columns(column_names,
                    0,
                    true,
                    d_ends.source,
                    nest("to_cluster", row_names.tile, rows.lines));
        launch both = column_names.launch_of(
            "cluster.h",
            nest("cluster_kernel", first.kernel(column_names), rows.kernel(row_names)));

        const std::size_t share = d_way.length / d_way.cluster_blocks;
        both.kernel.shared_bytes =
            std::max({ column_names.shared_bytes,
                       row_names.shared_bytes,
                       share * row_names.choice.task.element_bytes() });
        both.kernel.cluster_blocks = d_way.cluster_blocks;
        both.choice = {};
        append(std::move(both), d_way.split.back(), column_names.choice.plan.lines);
    }

    void add_untangling()
    {
        const tangle_twiddles twiddles(d_job);
        const stage kernel = nest("untangle_kernel",
                                  work("from_work", 1),
                                  d_ends.sink,
                                  d_job.inner,
                                  d_job.length,
                                  twiddles.fine,
                                  untangle_threads);
        append({ header, kernel.owning(twiddles.tables), untangle_threads },
               d_job.length / 2 + 1,
               untangle_threads);
    }

    program& d_whole;
    const axis_job& d_job;
    const route& d_way;
    const axis_ends& d_ends;
    convolution_tables d_tables;
};

std::string lengths_text(const axis_job& job)
{
    std::string text;
    std::size_t left = job.length;
    for (auto span = job.spans.rbegin(); span != job.spans.rend(); left = *span++) {
        text += std::to_string(left / *span) + "x";
    }
    return text + std::to_string(left);
}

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

void add_axis(program& whole,
              const axis_job& job,
              const route& way,
              const axis_ends& ends)
{
    axis_builder(whole, job, way, ends).add_launches();
    whole.description +=
        (whole.description.empty() ? "" : "; then ") + describe(job, way);
}

tangle_twiddles::tangle_twiddles(const axis_job& job)
{
    constexpr std::size_t longest_whole_table = 1 << 15; // Longer than any one line.
    const std::size_t half = job.length;
    const table_maker maker(job.is_double);
    // So long a line leaves no room for a whole table in the cache, where a prologue
    // waits for it.
    const bool is_crowded =
        job.tangled && half >= 8192 && half <= 16384 && !job.is_double;
    if (half <= longest_whole_table && !is_crowded) {
        tables = { maker.roots(half + 1, 1, 2 * half), 0 };
        return;
    }
    fine = is_crowded ? 256 : 2048;
    tables = { maker.roots(fine, 1, 2 * half),
               maker.roots(divide_up(half, fine), fine, 2 * half) };
}

std::string describe(const axis_job& job, const route& way)
{
    std::string text = lengths_text(job) + " points by " + method_text(job, way);
    if (way.method == method::direct) {
        return text;
    }
    const std::size_t passes = way.passes.size();
    text +=
        passes == 1 ? " in one pass (" : " in " + std::to_string(passes) + " passes (";
    for (std::size_t i = 0; i < passes; ++i) {
        text += i == 0 ? "" : ", ";
        if (way.pads(i)) {
            text += std::to_string(way.split[i]) + " by bluestein with ";
        }
        text += describe(way.passes[i].plan);
    }
    const std::string blocks = std::to_string(way.cluster_blocks);
    return text +
           (way.cluster_blocks > 1 ? ") within a cluster of " + blocks + " blocks" : ")");
}

} // namespace gr::gpufft::plan
