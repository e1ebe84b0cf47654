// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <array>
#include <utility>

namespace gr::gpufft::plan {

// clang-format off
#define GPUFFT_EACH_WEIGHT(X) \
    /* Memory */ \
    X(memory_time) \
    X(cycles_per_wasted_byte) \
    X(narrow_column_load) \
    X(narrow_column_store) \
    X(ragged_column_load) \
    X(ragged_column_store) \
    X(narrow_row) \
    X(ragged_row_load) \
    X(ragged_row_store) \
    X(split_line_load) \
    X(split_line_store) \
    X(staged_store) \
    X(load_in_parts) \
    X(store_in_rounds) \
    X(large_block) \
    X(large_share) \
    X(small_cache) \
    /* Instruction issue */ \
    X(instruction) \
    X(double_operation) \
    X(real_saving) \
    X(thread_overhead) \
    X(staging_overhead) \
    X(few_warps) \
    X(long_code) \
    /* The load/store unit */ \
    X(wavefront) \
    X(counted_conflicts) \
    X(ragged_team_conflicts) \
    X(permutation_conflicts) \
    X(table_miss) \
    /* Latency */ \
    X(memory_latency) \
    X(pass_latency) \
    X(barrier_latency) \
    X(table_latency) \
    X(serial_instruction) \
    X(partial_round_latency) \
    /* How well these overlap */ \
    X(overlap) \
    X(overlap_per_block) \
    /* Spills */ \
    X(spill) \
    X(registers_per_look_up) \
    X(registers_per_transform) \
    X(registers_per_prime) \
    X(registers_spare) \
    X(registers_per_exchange) \
    X(registers_per_staging) \
    X(registers_when_tangled) \
    X(registers_when_ragged) \
    /* Real transforms */ \
    X(tangled_waste) \
    X(tangled_memory) \
    X(tangled_staging) \
    X(untangling) \
    X(untangling_latency) \
    X(mirrored_store) \
    /* Threads that hold many elements wait longer for their last one */ \
    X(long_thread)
// clang-format on

/// The numbers in the cost model that are fitted to measurements. A 0 leaves its term
/// out, and no fit changes it.
struct weights {
#define GPUFFT_MEMBER(name) double name = 0;
    GPUFFT_EACH_WEIGHT(GPUFFT_MEMBER)
#undef GPUFFT_MEMBER
};

using named_weight = std::pair<const char*, double weights::*>;

#define GPUFFT_NAMED(name) named_weight{ #name, &weights::name },
inline constexpr std::array all_weights{ GPUFFT_EACH_WEIGHT(GPUFFT_NAMED) };
#undef GPUFFT_NAMED

} // namespace gr::gpufft::plan
