#pragma once

#include <list>
#include <map>

#include "channel/remote/claims.hpp"
#include "channel/remote/uplink.hpp"

namespace cistern::detail::remote {

/// This rank's senders, their links, and the ends on other hosts. For the hub's thread alone.
class Outlets {
 public:
  Outlets(Wire& wire, StagingPools& staging) : wire_(wire), staging_(staging) {}

  /// Gives the sender's number.
  std::uint64_t claim(Source source);

  /// Admits the subscribers, unless an earlier claim has yet to be released. Throws `InvalidState`
  /// if its sender has objected or, unless `patient`, is silent.
  bool try_open(std::uint64_t end, bool patient);

  /// Frees the name, and admits no more.
  void release(std::uint64_t end);

  /// Call it until it is true, which is when the frames that were left have crossed.
  bool try_close(std::uint64_t end);

  bool has_remote_sender(std::string_view name) const { return claims_.holder(name).has_value(); }

  /// Ignores what is not for senders.
  void handle(const Mail& mail);

  /// Whether it got anywhere.
  bool advance();
  bool transferring() const;
  bool empty() const { return senders_.empty(); }

  /// Has every sender throw `error`.
  void report(const std::exception_ptr& error);

  /// Lets the senders go on without their subscribers. Calls no MPI.
  void stop_links();

  /// Sends the frames that are receivable, and then ends every link.
  void close_all();

 private:
  struct Entry {
    Source source;
    Seniority since;
    bool claims = true;
    bool closing = false;
    std::optional<int> objector;
    std::list<Uplink> links;
  };

  void subscribe(const Mail& mail);
  void unsubscribe(const Mail& mail);
  void admit(Entry& sender, const Subscriber& subscriber);
  std::uint64_t next_link_number();
  void contest(const Mail& claim);
  void yield(const Mail& objection);

  template <class Visit>
  void for_each_link(Visit visit) {
    for (auto& [end, sender] : senders_) std::ranges::for_each(sender.links, visit);
  }

  Wire& wire_;
  StagingPools& staging_;
  Claims claims_;
  std::map<std::pair<int, std::uint64_t>, Subscriber> subscribers_;  // By their rank and number.
  std::map<std::uint64_t, Entry> senders_;
  std::uint64_t opened_ = 0;
  std::uint64_t linked_ = 0;
};

}  // namespace cistern::detail::remote
