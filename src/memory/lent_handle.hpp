#pragma once

#include <tuple>

#include "cistern/core/native_handle.hpp"
#include "os/handle_identity.hpp"

namespace cistern::detail {

/// A duplicate of a handle, for a driver that takes it over when an import succeeds. A failed
/// import should leave it to us, but NVIDIA's CUDA and OpenGL and Mesa's OpenGL may close it then
/// too, and closing that number again could hit another thread's file.
class LentHandle {
 public:
  explicit LentHandle(const NativeHandle& original)
      : original_(original), copy_(original.duplicate()) {}
  LentHandle(const LentHandle&) = delete;
  LentHandle& operator=(const LentHandle&) = delete;
  ~LentHandle() {
    if (copy_.valid() && !os::is_duplicate(copy_.get(), original_.get())) taken();
  }

  int descriptor() const { return static_cast<int>(copy_.get()); }

  /// Call it when the import has succeeded.
  void taken() { std::ignore = copy_.release(); }

 private:
  const NativeHandle& original_;
  NativeHandle copy_;
};

}  // namespace cistern::detail
