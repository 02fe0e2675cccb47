#pragma once

#include <cstddef>

#include "partition/okl/token.hpp"

namespace cistern::detail::okl {

/// Of a kernel's file and all that it includes.
constexpr std::size_t kMostTextBytes = std::size_t{16} << 20;

/// All that macros read and write.
constexpr std::size_t kMostTokens = 4'000'000;

/// Of statements, brackets, macro calls and included files.
constexpr int kMostDepth = 256;

/// Of the operators above any operand, as in a long sum.
constexpr int kMostHeight = 1000;

/// Counts one level of recursion while it lives.
class Descent {
 public:
  Descent(int& depth, const Place& place) : depth_(depth) {
    if (depth == kMostDepth) refuse(place, "this is nested more than ", kMostDepth, " deep");
    ++depth_;
  }
  Descent(const Descent&) = delete;
  Descent& operator=(const Descent&) = delete;
  ~Descent() { --depth_; }

 private:
  int& depth_;
};

}  // namespace cistern::detail::okl
