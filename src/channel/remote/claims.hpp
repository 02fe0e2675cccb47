#pragma once

#include <algorithm>
#include <chrono>
#include <map>
#include <optional>
#include <string>

#include "channel/remote/wire.hpp"

namespace cistern::detail::remote {

/// Of two senders with one name, the earlier keeps it.
struct Seniority {
  std::uint64_t time_ns = 0;
  int rank = 0;

  friend auto operator<=>(const Seniority&, const Seniority&) = default;
};

/// The senders on other hosts, as far as the mail has told.
class Claims {
 public:
  void add(const Mail& claim) {
    claims_[{claim.rank, claim.message.end}] = {claim.text(), {claim.message.count, claim.rank}};
  }
  void remove(const Mail& release) { claims_.erase({release.rank, release.message.end}); }

  /// The earliest sender of that name.
  std::optional<Seniority> holder(std::string_view name) const {
    std::optional<Seniority> first;
    for (const auto& [key, claim] : claims_) {
      if (claim.name == name && (!first || claim.since < *first)) first = claim.since;
    }
    return first;
  }

  /// Now, but after every claim that is known, whatever the other hosts' clocks say.
  std::uint64_t next_time_ns() const {
    const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
    std::uint64_t time_ns = now.count();
    for (const auto& [key, claim] : claims_) time_ns = std::max(time_ns, claim.since.time_ns + 1);
    return time_ns;
  }

 private:
  struct Claim {
    std::string name;
    Seniority since;
  };

  std::map<std::pair<int, std::uint64_t>, Claim> claims_;  // By the sender's rank and number.
};

}  // namespace cistern::detail::remote
