#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "channel/pair.hpp"

namespace cistern::bench {

/// One process's side of a way there and back. Both make the same calls in the same order.
class Link {
 public:
  virtual ~Link() = default;

  virtual void play(int round_trips) = 0;

  /// Follows each turn, and is not timed.
  virtual void settle() = 0;
};

/// An `End` can `send` a value, `expect` one, and `settle`. It is a template argument so that the
/// cheapest baseline pays for no call.
template <class End>
class PingPong final : public Link {
 public:
  template <class... Arguments>
  explicit PingPong(Pair& pair, Arguments&&... arguments)
      : leads_(pair.leads()), end_(pair, std::forward<Arguments>(arguments)...) {}

  void play(int round_trips) override {
    for (int trip = 0; trip < round_trips; ++trip) {
      ++value_;
      if (leads_) end_.send(value_);
      end_.expect(value_);
      if (!leads_) end_.send(value_);
    }
  }

  void settle() override { end_.settle(); }

 private:
  bool leads_;
  std::uint32_t value_ = 0;
  End end_;
};

template <class End, class... Arguments>
std::unique_ptr<Link> make_link(Pair& pair, Arguments&&... arguments) {
  return std::make_unique<PingPong<End>>(pair, std::forward<Arguments>(arguments)...);
}

// What every frame on the host carries, whatever its size: 64 bytes.
inline constexpr std::uint32_t kPayloadWords = 16;

inline void write_payload(void* frame, std::uint32_t value, std::uint32_t words = kPayloadWords) {
  for (std::uint32_t i = 0; i < words; ++i) static_cast<std::uint32_t*>(frame)[i] = value + i;
}

inline void check_payload(const void* frame, std::uint32_t value,
                          std::uint32_t words = kPayloadWords) {
  std::uint32_t wrong_bits = 0;
  for (std::uint32_t i = 0; i < words; ++i) {
    wrong_bits |= static_cast<const std::uint32_t*>(frame)[i] ^ (value + i);
  }
  if (wrong_bits != 0) throw InvalidData("frame ", value, " came with other bytes than were sent");
}

}  // namespace cistern::bench
