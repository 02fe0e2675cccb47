#include "points/io/input.hpp"

namespace cistern::io {

std::size_t Input::read(std::uint64_t position, std::span<char> to) {
  if (!size_bytes_) return file_.read(to);
  if (!held_position_) return file_.read_at(position, to);
  if (position < *held_position_ || position > *size_bytes_) return 0;
  return held_.copy(to.data(), to.size(), position - *held_position_);
}

void Input::hold(std::uint64_t position, std::string_view taken) {
  constexpr std::size_t kStepBytes = std::size_t{256} << 10;
  held_ = taken;
  for (std::size_t count = kStepBytes; count == kStepBytes;) {
    const std::size_t kept = held_.size();
    held_.resize(kept + kStepBytes);
    count = file_.read(std::span(held_).subspan(kept));
    held_.resize(kept + count);
  }
  held_position_ = position;
  size_bytes_ = position + held_.size();
}

}  // namespace cistern::io
