#pragma once

#include <atomic>
#include <cstdint>
#include <future>
#include <thread>

namespace cistern::os {

/// Shows in a shared word that this process lives, stopped or not. The system clears the word at
/// the process's death, before it frees its memory or closes its handles, and whatever its children
/// do. Reading it needs no rights over the process, nor its id.
class Lifeline {
 public:
  /// False where no system does so. Whoever finds the process's file locks gone must then clear it.
  static bool cleared_at_death();

  /// Blocking. Throws `std::system_error`.
  explicit Lifeline(std::atomic<std::uint32_t>& word);
  Lifeline(const Lifeline&) = delete;
  Lifeline& operator=(const Lifeline&) = delete;
  ~Lifeline();

  static bool alive(const std::atomic<std::uint32_t>& word) { return (word.load() & kOwner) != 0; }

 private:
  static constexpr std::uint32_t kOwner = 0x3fffffff;

  std::atomic<std::uint32_t>& word_;
  std::promise<void> end_;
  std::thread thread_;
};

}  // namespace cistern::os
