// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Comes after every kernel.

extern "C" [[gnu::visibility("default")]] gr::gpufft::emulator::kernel_link
gpufft_kernel_link()
{
    using arguments = gr::gpufft::kernels::entry_kernel::arguments;
    const auto run = [](const void* argument) {
        gpufft_entry(*static_cast<const arguments*>(argument));
    };
    return { &emulated_thread, run, sizeof(arguments) };
}

/// What -fsanitize=alignment calls. x86 would let pass what a GPU does not.
extern "C" void __ubsan_handle_type_mismatch_v1_abort(void* /*where*/, void* address)
{
    emulated_thread.misaligned(address);
    __builtin_unreachable();
}
