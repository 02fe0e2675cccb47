#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "arrays/array.hpp"

namespace cistern::python {

/// One call on a stream. It runs after the earlier work on its arrays, whoever queued that, and
/// before the later work; and it keeps other libraries' arrays alive until it has run.
class Work {
 public:
  using Calls = std::function<void(StreamRef)>;

  /// These convert an argument, and note its use.
  Array reads(nb::handle object) { return add(to_array(object), false); }
  Array writes(nb::handle object) { return add(to_array(object), true); }
  Array add(const Array& array, bool writes);

  /// For a call that does not tell: it may write whatever can be written.
  Array may_write(const Array& array) { return add(array, array.writable); }
  void add(const Use& use) { uses_.push_back(use); }

  /// Makes `calls` without the GIL. If `stream` is `None`, it takes one of `device`, and blocks
  /// until that has run them.
  void queue(nb::handle stream, Device device, const Calls& calls);

  /// For `calls` that wait for the stream: it waits first, in a way that Ctrl-C ends.
  void block(nb::handle stream, Device device, const Calls& calls);

  /// From inside the calls, with the GIL: one more use, for the work that they have yet to queue.
  void add_late(const Use& use);

  /// An array that the calls have filled.
  Array result(const AnyView& view) const;

 private:
  QueuePtr choose(nb::handle stream, Device device) const;
  void take_turns_at(std::span<const Use> uses);
  void follow(std::span<const Use> uses) const;
  void run(bool blocks, const Calls& calls);
  void finish();

  std::vector<Use> uses_;
  QueuePtr queue_;
  std::vector<Turn::Lock> turns_;  // While the calls run.
  std::optional<Mark> end_;
};

}  // namespace cistern::python
