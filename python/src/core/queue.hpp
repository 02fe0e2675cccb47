#pragma once

#include <memory>
#include <optional>

#include "cistern/core/stream.hpp"
#include "core/gil.hpp"

namespace cistern::python {

struct Use;

/// A stream, as Python's threads share it.
class Queue {
 public:
  /// The CPU's inline stream, of whichever thread asks.
  Queue() = default;

  /// `owner` keeps alive the stream that `stream` wraps.
  explicit Queue(Stream stream, Keepsake owner = {})
      : owner_(std::move(owner)), own_(share_blocking(std::move(stream))), ref_(*own_) {}

  /// Borrows a stream until `end`.
  explicit Queue(StreamRef stream) : ref_(stream) {}
  void end() { ended_ = true; }
  bool ended() const { return ended_; }

  StreamRef ref() const;
  bool is_inline() const { return !ref_; }
  bool has_owner() const { return owner_ != nullptr; }
  void set_owner(Keepsake owner) { owner_ = std::move(owner); }

  /// Blocking, and answers Ctrl-C. Waits for the work queued by now, and leaves its fault.
  void drain();

  /// Likewise for the work before `end`, or by default all, but it throws and forgets the fault.
  void wait(std::optional<Event> end = std::nullopt);

  Turn turn;

  /// While the stream records: where calls list the arrays that the replays will use.
  std::vector<Use>* recorded = nullptr;

 private:
  Keepsake owner_;
  std::shared_ptr<Stream> own_;
  std::optional<StreamRef> ref_;
  bool ended_ = false;
};

using QueuePtr = std::shared_ptr<Queue>;

/// Python's `Stream`.
struct StreamHandle {
  QueuePtr queue;
};

/// Hands a stream to Python. If its handle comes back from another library, it is known again.
StreamHandle introduce(QueuePtr queue);

/// A `Stream`, or a CUDA stream of another library, which is taken to be of `gpu` unless it tells.
QueuePtr to_queue(nb::handle stream, Device gpu);

/// The turn at an object, for a call on `stream`. The stream's comes first, since a function that
/// is being recorded has that, and may ask for the object's.
[[nodiscard]] std::pair<Turn::Lock, Turn::Lock> take_turns(nb::handle stream, Turn& object);

/// The wrapper of another library's stream. The handles 0, 1 and 2 name CUDA's legacy default
/// stream, which each thread's own default stream keeps in step with.
QueuePtr foreign_queue(Device gpu, std::uintptr_t handle, nb::handle owner = nb::none());

/// The stream that CuPy's calls go to now, if that is loaded and on `gpu`. Otherwise null.
QueuePtr current_cupy_queue(Device gpu);

/// A stream of the module's own that nobody else holds, and if possible one with nothing to do.
QueuePtr spare_queue(Device device);

/// As DLPack and `__cuda_stream__` name it.
std::uintptr_t handle_of(const Queue& queue);

}  // namespace cistern::python
