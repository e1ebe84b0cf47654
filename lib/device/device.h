// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device/kernel_spec.h"
#include "device/limits.h"

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

/// A GPU, real or emulated. Any thread may call anything, one thread per object at a
/// time; a device itself is thread-safe. Every object keeps its device alive.
namespace gr::gpufft::device {

/// Any failure of a device, its driver or its compiler.
class error : public std::runtime_error
{
public:
    using std::runtime_error::runtime_error;
};

/// A wait passed its deadline: the device may still write whatever it was given.
class timeout : public error
{
public:
    using error::error;
};

/// The device has no place for a kernel's cluster, as a part of a GPU may not.
class cluster_refused : public error
{
public:
    cluster_refused(const std::string& what, int size) : error(what), blocks(size) {}

    int blocks;
};

/// Device memory, aligned to 256 bytes. It must outlive the work that uses it.
class memory
{
public:
    virtual ~memory() = default;
    virtual void* data() const = 0;
};

/// Host memory stays pinned for as long as this lives.
class pinning
{
public:
    virtual ~pinning() = default;
};

class kernel
{
public:
    virtual ~kernel() = default;
    virtual int registers() const = 0;     ///< Per thread.
    virtual int spilled_bytes() const = 0; ///< Per thread.
};

/// A point in a stream.
class event
{
public:
    virtual ~event() = default;
    virtual bool done() = 0;
    /// Spins briefly, then sleeps. Throws timeout at the deadline.
    virtual void wait() = 0;
    /// For two events that are timed and done.
    virtual double seconds_since(event& earlier) = 0;
};

/// Work that runs in order, asynchronously to the host.
class stream
{
public:
    virtual ~stream() = default;
    virtual void upload(void* target, const void* host, std::size_t bytes) = 0;
    virtual void download(void* host, const void* source, std::size_t bytes) = 0;
    virtual void copy(void* target, const void* source, std::size_t bytes) = 0;
    virtual void zero(void* target, std::size_t bytes) = 0;
    /// The kernel's one argument, a struct, is copied before this returns.
    virtual void launch(const kernel& code,
                        std::size_t blocks,
                        const void* argument,
                        std::size_t argument_bytes) = 0;
    virtual void record(event& point) = 0;
    /// Holds back later work until the event's latest record has been reached.
    virtual void wait_for(event& point) = 0;
    /// Waits as event::wait() does. Unless it throws a timeout, the stream's work no
    /// longer uses any memory afterwards.
    virtual void synchronize() = 0;
};

class device
{
public:
    virtual ~device() = default;
    /// Such as "gpu:0 NVIDIA H100" or "emulator:0".
    virtual std::string name() const = 0;
    virtual const gpufft::device::limits& limits() const = 0;
    virtual std::size_t free_bytes() const = 0;
    virtual std::size_t total_bytes() const = 0;

    virtual std::unique_ptr<memory> allocate(std::size_t bytes) = 0;
    /// Null if the driver refuses, or the range overlaps one that any device has pinned.
    virtual std::unique_ptr<pinning> pin(void* host, std::size_t bytes) = 0;
    /// Where this device's kernels find the start of a range that any device has pinned,
    /// until it is unpinned. Null if they cannot reach it.
    virtual void* map(void* pinned) = 0;
    virtual std::unique_ptr<stream> make_stream() = 0;
    virtual std::unique_ptr<event> make_event(bool timed) = 0;
    /// Takes each from the cache or compiles it, the missing ones in parallel.
    virtual std::vector<std::shared_ptr<const kernel>>
    load(const std::vector<kernel_spec>& specs) = 0;
};

} // namespace gr::gpufft::device
