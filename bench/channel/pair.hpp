#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>

#include "cistern/memory/handle_socket.hpp"

namespace cistern::bench {

/// One cache line, and a spare one that keeps the prefetcher off the next.
struct alignas(128) Line {
  std::array<std::uint32_t, 15> words;
  std::uint32_t flag;
};

/// One of two processes that run the same code. The leader serves, times and prints.
class Pair {
 public:
  static constexpr std::size_t kLines = 4096;

  /// Runs `play` in two new processes. If either fails, it ends the other and throws.
  static void run(const std::function<void(Pair&)>& play);

  bool leads() const { return leads_; }

  /// Blocking, and both call it. The leader's `value`.
  bool agree(bool value);

  /// For handles to the other process.
  HandleSocket& socket() { return socket_; }

  /// Names that no one else has. What one process calls `out`, the other calls `in`.
  struct Names {
    std::string out;
    std::string in;
  };
  Names next_names();

  /// Shared lines, likewise. They come round again after `kLines` calls.
  struct Lines {
    Line* out;
    Line* in;
  };
  Lines next_lines();

 private:
  Pair(bool leads, HandleSocket socket, Line* lines)
      : leads_(leads), socket_(std::move(socket)), lines_(lines) {}

  bool leads_;
  HandleSocket socket_;
  Line* lines_;
  std::size_t lines_taken_ = 0;
  std::size_t names_taken_ = 0;
};

}  // namespace cistern::bench
