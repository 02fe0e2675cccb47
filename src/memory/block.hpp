#pragma once

#include <atomic>
#include <cstddef>
#include <memory>

#include "cistern/memory/allocation.hpp"
#include "memory/stream_uses.hpp"

namespace cistern::detail {

/// The memory behind an `Allocation`, with its count of holders and the streams that use it.
class Block : public Extent {
 public:
  explicit Block(std::unique_ptr<Memory> memory)
      : Extent{memory->data(), memory->size_bytes(), memory->location()},
        memory_(memory.get()),
        owned_(std::move(memory)) {}
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  /// Blocking. Frees a block that has no holder, after the work that uses it. If that work may be
  /// waiting for a signal, which the caller might be about to give, its stream does so later.
  void destroy() noexcept {
    if (uses_.postpone([this] { destroy(); })) return;
    uses_.wait();
    delete this;
  }

  static Block* of(Extent* extent) { return static_cast<Block*>(extent); }
  static Block* of(const Allocation& allocation) { return of(allocation.extent_); }

  Memory& memory() const { return *memory_; }
  StreamUses& uses() { return uses_; }
  const StreamUses& uses() const { return uses_; }

  /// The first holder of a block that has none, which starts a new life with it.
  Allocation first_holder(Lifetime lifetime) noexcept {
    holders_.store(1, std::memory_order_relaxed);
    id_.store(0, std::memory_order_relaxed);
    written_.store(false, std::memory_order_relaxed);
    lifetime_ = lifetime;
    graph_ = 0;
    return reference();
  }

  /// A holder for the owner of a block that has none, whose end leaves the block alone.
  Allocation inspect() noexcept {
    holders_.store(2, std::memory_order_relaxed);
    return reference();
  }

  /// One more holder of a block that has some.
  Allocation hold() noexcept {
    retain();
    return reference();
  }

  void retain() noexcept { holders_.fetch_add(1, std::memory_order_relaxed); }

  void release() noexcept {
    // Nobody can join a sole holder, which spares it the locked instruction.
    if (holders_.load(std::memory_order_acquire) != 1 &&
        holders_.fetch_sub(1, std::memory_order_acq_rel) != 1) {
      return;
    }
    uses_.seal();
    dispose();
  }

  /// Drawn on first need, which keeps a shared counter off the pool's fast path.
  std::uint64_t id();
  Lifetime lifetime() const { return lifetime_; }

  /// The serial number of the graph context whose memory it is, or 0.
  std::uint64_t graph() const { return graph_; }
  void set_graph(std::uint64_t serial) { graph_ = serial; }

  void note_write() { written_.store(true, std::memory_order_relaxed); }
  bool written() const { return written_.load(std::memory_order_relaxed); }

  void note_export() { exported_.store(true, std::memory_order_relaxed); }
  bool exported() const { return exported_.load(std::memory_order_relaxed); }

 protected:
  /// A block that owns no memory, and counts holders and uses of its own for another's.
  Block() = default;
  virtual ~Block() = default;

  /// For such a block, while it has no holder. The memory must outlive those that it gets.
  void stand_for(const Block& other) noexcept {
    static_cast<Extent&>(*this) = other;
    memory_ = other.memory_;
  }

 private:
  /// Frees or recycles the block, which has no holder left.
  virtual void dispose() noexcept { destroy(); }

  Allocation reference() noexcept {
    Allocation allocation;
    allocation.extent_ = this;
    return allocation;
  }

  std::atomic<std::size_t> holders_ = 0;
  std::atomic<std::uint64_t> id_ = 0;
  std::atomic<bool> written_ = false;
  std::atomic<bool> exported_ = false;
  Lifetime lifetime_ = Lifetime::External;
  std::uint64_t graph_ = 0;
  StreamUses uses_;
  Memory* memory_ = nullptr;
  std::unique_ptr<Memory> owned_;
};

}  // namespace cistern::detail
