#pragma once

#include <cstdint>
#include <utility>

namespace cistern {

/// Owns one of the operating system's handles: a file descriptor on Linux, a `HANDLE` on Windows.
/// The handles that Cistern makes are closed in a program that this one executes.
class NativeHandle {
 public:
  using Value = std::intptr_t;

  NativeHandle() = default;

  /// Takes over `value`, and closes it in the end.
  explicit NativeHandle(Value value) : value_(value) {}

  NativeHandle(NativeHandle&& other) noexcept : value_(other.release()) {}
  NativeHandle& operator=(NativeHandle other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  ~NativeHandle();

  bool valid() const { return value_ >= 0; }
  Value get() const { return value_; }

  /// Gives up the ownership, for an API that takes it.
  [[nodiscard]] Value release() { return std::exchange(value_, -1); }

  /// Another handle to the same object. Throws `IoError` if the process may have no more.
  NativeHandle duplicate() const;

 private:
  Value value_ = -1;
};

}  // namespace cistern
