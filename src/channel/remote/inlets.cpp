#include "channel/remote/inlets.hpp"

#include <algorithm>

namespace cistern::detail::remote {

std::uint64_t Inlets::open(std::shared_ptr<Sink> sink, bool allow_copy) {
  Message wish = {.kind = Kind::Subscribe, .end = ++opened_, .count = sink->roster_key};
  if (sink->lag == LagPolicy::DropOldest) wish.wishes |= Message::kDropOldest;
  if (sink->stream) wish.wishes |= Message::kStaged;
  if (!allow_copy) wish.wishes |= Message::kNoCopy;
  wire_.announce(wish, sink->name);
  sinks_.emplace(wish.end, std::move(sink));
  return wish.end;
}

void Inlets::close(std::uint64_t end) {
  const auto node = sinks_.extract(end);
  if (!node) return;
  node.mapped()->tray = nullptr;
  wire_.announce({.kind = Kind::Unsubscribe, .end = end});
}

void Inlets::close_all() {
  while (!sinks_.empty()) close(sinks_.begin()->first);
}

bool Inlets::linked(const Sink& sink) const {
  return std::ranges::any_of(links_,
                             [&](const auto& link) { return &link.second.sink() == &sink; });
}

void Inlets::handle(const Mail& mail) {
  const Kind kind = mail.message.kind;
  if (kind == Kind::Frame || kind == Kind::End) {
    const auto link = links_.find({mail.rank, mail.message.link});
    if (link != links_.end()) link->second.handle(mail);
  } else if (kind == Kind::Begin || kind == Kind::Refuse) {
    // If the receiver has gone, the sender is about to hear so.
    const auto sink = sinks_.find(mail.message.end);
    if (sink != sinks_.end()) answer(sink->second, mail);
  }
}

void Inlets::answer(const std::shared_ptr<Sink>& sink, const Mail& mail) {
  sink->answered = true;
  if (mail.message.kind == Kind::Refuse) {
    const Ending ending = {mail.message.verdict, mail.text()};
    if (const auto error = ending.error(sink->name, mail.rank)) sink->tray->report(error);
    return;
  }
  try {
    links_.try_emplace({mail.rank, mail.message.link}, wire_, staging_, sink, mail);
  } catch (const FormatError&) {
    sink->tray->report(std::current_exception());
    wire_.send(mail.rank, {.kind = Kind::Quit, .link = mail.message.link});
  }
}

bool Inlets::advance() {
  bool moved = false;
  for (auto& [key, link] : links_) moved = link.advance() || moved;
  std::erase_if(links_, [](const auto& link) { return link.second.closed(); });
  return moved;
}

bool Inlets::transferring() const {
  return std::ranges::any_of(links_, [](const auto& link) { return link.second.transferring(); });
}

void Inlets::report(const std::exception_ptr& error) {
  for (auto& [key, link] : links_) link.finish(ChannelStatus::SenderLost, nullptr);
  for (const auto& [end, sink] : sinks_) sink->tray->report(error);
}

}  // namespace cistern::detail::remote
