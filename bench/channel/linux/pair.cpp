#include "channel/pair.hpp"

#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>

#include "channel/process.hpp"
#include "cistern/memory/buffer.hpp"

namespace cistern::bench {

void Pair::run(const std::function<void(Pair&)>& play) {
  // Shareable memory stays shared across a fork.
  Buffer<Line> lines(Location::host().with_sharing(), 2 * kLines);
  std::ranges::fill(lines.span(), Line{});
  std::pair<HandleSocket, HandleSocket> ends = HandleSocket::pair();
  const auto side = [&](bool leads) {
    Pair pair(leads, std::move(leads ? ends.first : ends.second), lines.data());
    play(pair);
  };
  Process leader([&] { side(true); });
  Process follower([&] { side(false); });
  while (leader.outcome() != true || follower.outcome() != true) {
    if (leader.outcome() == false || follower.outcome() == false) {
      throw Error("one of the two processes has failed");
    }
    usleep(100'000);
  }
}

bool Pair::agree(bool value) {
  const int descriptor = static_cast<int>(socket_.native().get());
  bool other = false;
  if (send(descriptor, &value, 1, MSG_NOSIGNAL) != 1 || recv(descriptor, &other, 1, 0) != 1) {
    throw IoError("the other process has gone");
  }
  return leads_ ? value : other;
}

Pair::Names Pair::next_names() {
  const std::string stem = fmt::format("bench-{}-{}", getppid(), names_taken_++);
  return {stem + (leads_ ? "-ping" : "-pong"), stem + (leads_ ? "-pong" : "-ping")};
}

Pair::Lines Pair::next_lines() {
  Line* const both = lines_ + 2 * (lines_taken_++ % kLines);
  return {both + (leads_ ? 0 : 1), both + (leads_ ? 1 : 0)};
}

}  // namespace cistern::bench
