// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "formats.h"
#include "reductions.h"
#include "unroll.h"
#include "vector_slice.h"

/// Reductions of whole frames, and normalisation. The order of the
/// additions follows from the frame's size alone, never from the slice.
namespace gr::gpufft::kernels {

enum class summing { one_input, two_inputs, partials };
enum class giving { partial, sum, mean, length, normalized, extreme, peak };

/// A group of lanes sums one segment of a frame. A frame of one segment is finished at
/// once; a longer one leaves partial sums, which a second launch adds up. To normalise,
/// every segment's group adds them up for itself and then scales its segment.
template <class Sample, class Sum, summing Source, giving Result>
class reduce
{
public:
    struct arguments : vector_slice<Sample> {
        Sum* partials;
        alignas(8) unsigned segments;       ///< Parts of a frame that are summed apart.
        alignas(8) unsigned segment_length; ///< The last may be shorter.
        alignas(8) unsigned lanes;          ///< Threads that sum one: a power of two.
    };
    static_assert(sizeof(Sum) <= partial_bytes);

    static GPUFFT_INLINE void run(const arguments& job)
    {
        const share mine = share_of_thread(job);
        const Sum total =
            add_lanes(job, mine, mine.frame < job.frames ? sum_share(job, mine) : Sum{});
        if (mine.frame >= job.frames) {
            return;
        }
        if constexpr (Result == giving::normalized) {
            normalize(job, mine, total.length());
        } else if (mine.lane == 0) {
            if constexpr (Result == giving::partial) {
                job.partials[mine.group] = total;
            } else if constexpr (Result == giving::sum) {
                job.output[mine.frame] = to_sample(total.sum);
            } else if constexpr (Result == giving::mean) {
                job.output[mine.frame] = to_sample(total.sum / job.size);
            } else if constexpr (Result == giving::extreme) {
                job.output[mine.frame] = to_sample(total.value);
            } else if constexpr (Result == giving::peak) {
                job.output[2 * mine.frame] = to_sample(total.after - 1);
                job.output[2 * mine.frame + 1] = to_sample(total.value);
            } else {
                const scaled_length length = total.length();
                job.output[mine.frame] = to_sample(length.root / length.scale);
            }
        }
    }

private:
    static constexpr int loads_in_flight = 8;

    struct share {
        int64 group, frame, first_sample;
        unsigned lane, samples;
    };

    static GPUFFT_INLINE Sample to_sample(double value)
    {
        return encode<Sample>(complex<double>{ value, 0 });
    }

    static GPUFFT_INLINE share share_of_thread(const arguments& job)
    {
        const auto thread = static_cast<unsigned>(thread_index());
        const int64 group =
            static_cast<int64>(block_index()) * (vector_threads / job.lanes) +
            thread / job.lanes;
        const bool by_segment =
            Result == giving::partial ||
            (Result == giving::normalized && Source == summing::partials);
        const int64 frame = by_segment ? group / job.segments : group;
        const unsigned start =
            by_segment ? static_cast<unsigned>(group % job.segments) * job.segment_length
                       : 0;
        const unsigned left = job.size - start;
        return { group,
                 frame,
                 frame * job.size + start,
                 thread & (job.lanes - 1),
                 left < job.segment_length ? left : job.segment_length };
    }

    /// Calls body(a, b, index in the slice) for this lane's samples.
    template <class Body>
    static GPUFFT_INLINE void
    for_each_sample(const arguments& job, const share& mine, const Body& body)
    {
        const auto* a = job.a;
        const auto* b = Source == summing::two_inputs ? job.b : a;
        for (unsigned next = mine.lane; next < mine.samples;
             next += loads_in_flight * job.lanes) {
            const auto for_each_step = [&](const auto& step_body) {
                unrolled<loads_in_flight>([&](auto step) {
                    constexpr int i = decltype(step)::value;
                    if (next + i * job.lanes < mine.samples) {
                        step_body(i, mine.first_sample + (next + i * job.lanes));
                    }
                });
            };
            Sample x[loads_in_flight] = {}, y[loads_in_flight] = {};
            for_each_step([&](int i, int64 index) {
                x[i] = a[index];
                y[i] = b[index];
            });
            for_each_step([&](int i, int64 index) {
                body(decode<double>(x[i]).re, decode<double>(y[i]).re, index);
            });
        }
    }

    static GPUFFT_INLINE Sum sum_share(const arguments& job, const share& mine)
    {
        Sum sum{};
        if constexpr (Source == summing::partials) {
            const Sum* partials = job.partials + mine.frame * job.segments;
            for (unsigned i = mine.lane; i < job.segments; i += job.lanes) {
                sum.add(partials[i]);
            }
        } else {
            for_each_sample(job, mine, [&](double x, double y, int64 index) {
                sum.add(x, y, static_cast<int>(index - mine.frame * job.size));
            });
        }
        return sum;
    }

    /// Adds pairwise, and gives every lane its group's total.
    static GPUFFT_INLINE Sum add_lanes(const arguments& job, const share& mine, Sum sum)
    {
        Sum* own = shared_memory<Sum>() + thread_index();
        *own = sum;
        barrier();
        for (unsigned distance = job.lanes / 2; distance > 0; distance /= 2) {
            if (mine.lane < distance) {
                own->add(own[distance]);
            }
            barrier();
        }
        return *(own - mine.lane);
    }

    static GPUFFT_INLINE void
    normalize(const arguments& job, const share& mine, scaled_length length)
    {
        const double root = length.root == 0 ? 1 : length.root; // Zeros stay zeros.
        const double inverse = 1 / root;
        for_each_sample(job, mine, [&](double x, double, int64 index) {
            // Only a double would show the reciprocal's rounding.
            job.output[index] = to_sample(
                sizeof(Sample) == sizeof(double) ? x * length.scale / root : x * inverse);
        });
    }
};

} // namespace gr::gpufft::kernels
