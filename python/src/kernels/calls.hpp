#pragma once

#include <functional>

#include "arrays/array.hpp"
#include "cistern/graph/call.hpp"

// Python functions that a graph calls during an update.

namespace cistern::python {

/// While it lives, `note` hears of each array that those functions' recorded work uses.
class CallScope {
 public:
  using Note = std::function<void(const Use&)>;

  explicit CallScope(Note note);
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;
  ~CallScope();

 private:
  Note outer_;
};

using CallFunction = Hinted<"collections.abc.Callable[[Call], object]">;

/// Null for `None`.
std::function<void(const Call&)> to_call(const CallFunction& function);
std::function<std::size_t(const BlockValues&)> to_size_rule(nb::handle function);

}  // namespace cistern::python
