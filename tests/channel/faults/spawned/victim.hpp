#pragma once

#include "support/child_process.hpp"

namespace cistern::test {

/// A child that is there to be killed, and how many of them a test can afford.
class Victim : public ChildProcess {
 public:
  /// Returns as `body` begins.
  explicit Victim(void (*body)()) : ChildProcess(kRole) {
    tell(reinterpret_cast<std::intptr_t>(body) - origin());
    hear();
  }

 private:
  /// The program may lie elsewhere in the child.
  static std::intptr_t origin() { return reinterpret_cast<std::intptr_t>(&origin); }

  static void play(Peer& parent) {
    const std::intptr_t body = origin() + parent.hear<std::intptr_t>();
    parent.tell();
    reinterpret_cast<void (*)()>(body)();  // NOLINT(performance-no-int-to-ptr)
  }

  static inline const Role kRole{"victim", play};
};

inline constexpr int kVictims = 150;

}  // namespace cistern::test
