#pragma once

#include <gmock/gmock.h>

#include <numeric>
#include <vector>

#include "cistern/channel/receiver.hpp"
#include "cistern/channel/sender.hpp"
#include "cistern/memory/copy.hpp"

// Frames of words that follow from a seed, on any device.

namespace cistern::test {

inline constexpr const char* kChannel = "test/frames";
inline constexpr std::size_t kSlotBytes = 64 << 10;
inline constexpr std::chrono::seconds kPatience{60};  ///< Only a broken test waits this long.
inline constexpr std::chrono::milliseconds kMoment{30};

using Words = std::vector<std::uint32_t>;

inline Words words_of(std::uint64_t seed, std::size_t count = 100) {
  Words words(count);
  std::iota(words.begin(), words.end(), static_cast<std::uint32_t>(seed * 1'000'003));
  return words;
}

/// The value, or else an exception that names the status.
template <class T>
T must(ChannelResult<T>&& result) {
  if (!result) throw Error("the channel answers: ", name(result.status()));
  return std::move(*result);
}

template <class T>
std::vector<T> fetch(View<const T> view, StreamRef stream) {
  std::vector<T> values(view.size());
  copy(view, host_view(values), stream);
  stream.wait();
  return values;
}

inline Words words_in(const Frame& frame, StreamRef stream) {
  return fetch(frame.view<std::uint32_t>(), stream);
}

/// The frame is receivable on return.
inline ChannelStatus offer_words(Sender& sender, const Words& words, ChannelTimeout timeout,
                                 StreamRef stream) {
  auto loan = sender.loan<std::uint32_t>(words.size(), timeout);
  if (!loan) return loan.status();
  copy(host_view(words), loan->view(), stream);
  sender.publish(std::move(*loan), stream);
  sender.flush();
  return ChannelStatus::Ok;
}

inline void send_words(Sender& sender, const Words& words, StreamRef stream) {
  ASSERT_EQ(offer_words(sender, words, kPatience, stream), ChannelStatus::Ok);
}

/// The next frame, which must be `words_of(seed)`.
inline Frame expect_words(Receiver& receiver, std::uint64_t seed, StreamRef stream) {
  Frame frame = must(receiver.receive(kPatience, stream));
  EXPECT_EQ(words_in(frame, stream), words_of(seed));
  return frame;
}

}  // namespace cistern::test
