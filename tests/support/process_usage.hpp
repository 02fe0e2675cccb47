#pragma once

#include <cstddef>

// What this process holds, as the kernel sees it.

namespace cistern::test {

std::size_t open_handles();
std::size_t mappings();

/// Of those, the ones of shareable memory and of channels' rosters.
std::size_t shared_mappings();

std::size_t resident_bytes();

/// Lets the process open no further handle while it lives.
class HandleLimit {
 public:
  /// False under UBSan, whose check of a dynamic type opens a pipe and fails without one, and on
  /// Windows.
  static bool usable();
  static constexpr const char* kWhyNot =
      "Windows has no limit on handles to set, and UBSan cannot run at one";

  HandleLimit();
  HandleLimit(const HandleLimit&) = delete;
  HandleLimit& operator=(const HandleLimit&) = delete;
  ~HandleLimit();

 private:
  std::size_t previous_;
};

}  // namespace cistern::test
