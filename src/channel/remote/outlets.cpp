#include "channel/remote/outlets.hpp"

namespace cistern::detail::remote {
namespace {

InvalidState name_taken(const Source& source, int rank) {
  return InvalidState("channel '", source.name, "' already has a sender, on rank ", rank,
                      " of another host; end that one, or use another name");
}

}  // namespace

std::uint64_t Outlets::claim(Source source) {
  const Seniority since = {claims_.next_time_ns(), wire_.rank()};
  wire_.announce({.kind = Kind::Claim, .end = ++opened_, .count = since.time_ns}, source.name);
  senders_.emplace(opened_, Entry{std::move(source), since});
  return opened_;
}

bool Outlets::try_open(std::uint64_t end, bool patient) {
  Entry& sender = senders_.at(end);
  if (sender.objector) throw name_taken(sender.source, *sender.objector);
  // That one's release may be on its way. If not, its objection is.
  if (const auto holder = claims_.holder(sender.source.name); holder && *holder < sender.since) {
    if (patient) return false;
    throw name_taken(sender.source, holder->rank);
  }
  sender.source.admits = true;
  for (const auto& [key, subscriber] : subscribers_) admit(sender, subscriber);
  return true;
}

void Outlets::release(std::uint64_t end) {
  const auto found = senders_.find(end);
  if (found == senders_.end() || !std::exchange(found->second.claims, false)) return;
  found->second.source.admits = false;
  wire_.announce({.kind = Kind::Release, .end = end});
}

bool Outlets::try_close(std::uint64_t end) {
  const auto found = senders_.find(end);
  if (found == senders_.end()) return true;
  release(end);
  found->second.closing = true;
  for (Uplink& link : found->second.links) link.drain();
  return false;
}

void Outlets::close_all() {
  for (const auto& [end, sender] : senders_) try_close(end);
  for_each_link([](Uplink& link) { link.cut_short(); });
}

void Outlets::handle(const Mail& mail) {
  switch (mail.message.kind) {
    case Kind::Subscribe: return subscribe(mail);
    case Kind::Unsubscribe: return unsubscribe(mail);
    case Kind::Claim: return contest(mail);
    case Kind::Release: return claims_.remove(mail);
    case Kind::Object: return yield(mail);
    case Kind::Credit:
    case Kind::Quit:
    case Kind::Done:
      return for_each_link([&](Uplink& link) {
        if (link.rank() == mail.rank && link.number() == mail.message.link) {
          link.handle(mail.message);
        }
      });
    default: return;
  }
}

void Outlets::subscribe(const Mail& mail) {
  const auto [entry, is_new] = subscribers_.try_emplace(
      {mail.rank, mail.message.end}, Subscriber{mail.rank, mail.message, mail.text()});
  if (!is_new) return;
  for (auto& [end, sender] : senders_) admit(sender, entry->second);
}

void Outlets::unsubscribe(const Mail& mail) {
  subscribers_.erase({mail.rank, mail.message.end});
  for_each_link([&](Uplink& link) {
    if (link.rank() == mail.rank && link.end() == mail.message.end) link.stop({});
  });
}

void Outlets::admit(Entry& sender, const Subscriber& subscriber) {
  if (!sender.source.admits || subscriber.name != sender.source.name) return;
  // Containers on one machine count as hosts, but may share the runtime folder and meet there.
  if (subscriber.wish.count == sender.source.roster_key) {
    return wire_.send(subscriber.rank, {.kind = Kind::Refuse, .end = subscriber.wish.end});
  }
  try {
    sender.links.emplace_back(wire_, staging_, sender.source, subscriber, next_link_number());
  } catch (const std::exception&) {
    wire_.send(subscriber.rank, {.kind = Kind::Refuse, .end = subscriber.wish.end},
               Ending::of(std::current_exception()));
  }
}

/// Tags come round again, and a link may outlive a round.
std::uint64_t Outlets::next_link_number() {
  for (bool taken = true; std::exchange(taken, false);) {
    const int tag = Wire::tag_of(++linked_);
    for_each_link([&](const Uplink& link) { taken = taken || Wire::tag_of(link.number()) == tag; });
  }
  return linked_;
}

void Outlets::contest(const Mail& claim) {
  claims_.add(claim);
  const Seniority theirs = {claim.message.count, claim.rank};
  for (const auto& [end, sender] : senders_) {
    if (sender.claims && sender.source.name == claim.text() && sender.since < theirs) {
      wire_.send(claim.rank, {.kind = Kind::Object, .end = claim.message.end});
    }
  }
}

void Outlets::yield(const Mail& objection) {
  const auto found = senders_.find(objection.message.end);
  if (found == senders_.end()) return;
  Entry& sender = found->second;
  sender.objector = objection.rank;
  if (!sender.source.admits) return;
  // The two claims have crossed, so this sender is open already.
  release(found->first);
  for (Uplink& link : sender.links) link.stop({Verdict::SenderLost});
  sender.source.fail(std::make_exception_ptr(name_taken(sender.source, objection.rank)));
}

bool Outlets::advance() {
  bool moved = false;
  for (auto& [end, sender] : senders_) {
    for (Uplink& link : sender.links) moved = link.advance() || moved;
    sender.links.remove_if([](const Uplink& link) { return link.closed(); });
  }
  const auto is_closed = [](const auto& entry) {
    return entry.second.closing && entry.second.links.empty();
  };
  return std::erase_if(senders_, is_closed) > 0 || moved;
}

bool Outlets::transferring() const {
  return std::ranges::any_of(senders_, [](const auto& entry) {
    return std::ranges::any_of(entry.second.links, &Uplink::transferring);
  });
}

void Outlets::report(const std::exception_ptr& error) {
  for (const auto& [end, sender] : senders_) sender.source.fail(error);
}

void Outlets::stop_links() {
  for_each_link([](Uplink& link) { link.stop({Verdict::SenderLost}); });
}

}  // namespace cistern::detail::remote
