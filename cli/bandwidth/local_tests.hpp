#pragma once

#include "bandwidth/catalogue.hpp"

namespace cistern::cli::bandwidth {

inline constexpr const char* kOneGpu = "a CUDA GPU";
inline constexpr const char* kTwoGpus =
    "two CUDA GPUs, or two ranks with one, on one host or fabric";

/// nvbandwidth's words, for copy engine and streaming multiprocessor.
inline const char* suffix_of(CopyType type) { return type == CopyType::Engine ? "ce" : "sm"; }

inline const char* agent_of(CopyType type) {
  return type == CopyType::Engine ? "the copy engine" : "a kernel";
}

/// The tests of copies that stay within a rank.
std::vector<Test> local_tests();

std::vector<Test> latency_tests();

}  // namespace cistern::cli::bandwidth
