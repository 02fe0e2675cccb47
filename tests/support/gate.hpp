#pragma once

#include <future>

#include "cistern/core/stream.hpp"

namespace cistern::test {

/// Holds back all later work on a stream until it is opened or destroyed. CUDA may wait for every
/// stream when it allocates or first loads a kernel, so warm up before closing a gate.
class Gate {
 public:
  explicit Gate(StreamRef stream) {
    stream.submit([opened = opened_.get_future().share()] { opened.wait(); });
  }

  /// Abandoning the promise releases whoever waits for it.
  void open() { opened_ = {}; }

 private:
  std::promise<void> opened_;
};

}  // namespace cistern::test
