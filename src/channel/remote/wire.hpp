#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "channel/frame_header.hpp"
#include "cluster/group.hpp"

// What the ranks tell each other about channels. Each end announces itself to all ranks of other
// hosts, whose mail waits in MPI until they have an end too. A sender then begins a link with each
// subscriber of its name. Only a link that was acknowledged carries frames, so nothing large ever
// waits for a rank that has stopped listening.

namespace cistern::detail::remote {

enum class Kind : std::uint8_t {
  // These three, and the layout of a message, are the same in every version of the protocol.
  Subscribe,    ///< To all: receiver `end` wants the name in the tail; its roster's key is `count`.
  Unsubscribe,  ///< To all.
  Refuse,       ///< To receiver `end`: `verdict`, with the reason in the tail, or `Ended` if
                ///< it is served through the roster.

  Claim,    ///< To all: sender `end` takes the name in the tail, at time `count`.
  Release,  ///< To all.
  Object,   ///< To sender `end`: an earlier one has the name.

  Begin,   ///< To receiver `end`: `link` is new, and may be `count` frames behind.
  Frame,   ///< Header and notes in the tail, after `count` drops. The bytes follow on the link's
           ///< tag.
  End,     ///< The link's last: `verdict`, with any reason in the tail.
  Credit,  ///< Back: `count` more frames are out of the way. The first acknowledges the link.
  Quit,    ///< Back: the receiver has failed, and throws further frames away.
  Done,    ///< Back: the answer to `End`, once all frames have arrived.
};

/// How a link ends: one of two statuses, or the type of an error.
enum class Verdict : std::uint8_t {
  Ended,
  SenderLost,
  InvalidArgument,
  InvalidState,
  Unavailable,
  OutOfMemory,
  FormatError,
  IoError,
};

struct Message {
  std::uint32_t version = kProtocolVersion;
  Kind kind = Kind::Subscribe;
  Verdict verdict = Verdict::Ended;
  std::uint16_t wishes = 0;  ///< `Subscribe`: some of the next three.
  std::uint64_t end = 0;     ///< The number of a sender or receiver on its own rank.
  std::uint64_t link = 0;    ///< The number of a link on its sender's rank.
  std::uint64_t count = 0;
  std::uint64_t max_frame_bytes = 0;  ///< `Begin`, like the next.
  std::uint64_t chunk_bytes = 0;

  static constexpr std::uint16_t kDropOldest = 1;
  static constexpr std::uint16_t kStaged = 2;
  static constexpr std::uint16_t kNoCopy = 4;
};
static_assert(sizeof(Message) == 48 && std::has_unique_object_representations_v<Message>);

struct Mail {
  int rank = 0;
  Message message;
  std::span<const std::byte> tail;  ///< Valid until the next mail is collected.

  std::string text() const { return {reinterpret_cast<const char*>(tail.data()), tail.size()}; }
};

/// An error, or the lack of one, as it crosses.
struct Ending {
  static Ending of(const std::exception_ptr& error);

  /// Null for a status.
  std::exception_ptr error(std::string_view name, int rank) const;

  Verdict verdict = Verdict::Ended;
  std::string reason;
};

/// The group's mailbox, in messages.
class Wire {
 public:
  using Bytes = std::span<const std::byte>;

  Wire(Group& group, std::vector<int> remote_ranks)
      : group_(group), remote_ranks_(std::move(remote_ranks)) {}

  int rank() const { return group_.rank(); }

  void send(int rank, const Message& message, Bytes tail = {}, Bytes more = {});
  void send(int rank, Message message, const Ending& ending);
  void announce(const Message& message, std::string_view name = {});

  /// Passes over what is no message of a version that it understands.
  std::optional<Mail> collect();
  bool flush() { return group_.mailbox().flush(); }

  /// Every MPI has the tags up to 32767.
  static int tag_of(std::uint64_t link) {
    return Mailbox::kTag + 1 + static_cast<int>(link % 32767);
  }
  Address address(int rank, std::uint64_t link) const {
    return {group_.background(), rank, tag_of(link)};
  }

 private:
  Group& group_;
  const std::vector<int> remote_ranks_;
};

}  // namespace cistern::detail::remote
