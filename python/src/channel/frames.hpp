#pragma once

#include "arrays/array.hpp"
#include "cistern/channel/frame.hpp"

namespace cistern::python {

/// Python's `Frame`.
struct FrameHandle {
  Array array(std::string_view name) const { return {frame.array(name), false, history}; }

  std::shared_ptr<History> history;
  Frame frame;

  /// For consumers of `__cuda_array_interface__`, which hold this object and not its memory.
  std::optional<Array> exported;
};

}  // namespace cistern::python
