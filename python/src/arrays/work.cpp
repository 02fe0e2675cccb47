#include "arrays/work.hpp"

#include <deque>

#include "cistern/graph/update_report.hpp"

namespace cistern::python {
namespace {

/// Borrowed memory, and the end of the work that needs it.
struct Lien {
  Event end;
  Keepsake owner;
};

/// In the order of each stream, so that only the first of each need be asked. The GIL guards it.
auto& liens() {
  static auto* const all = new std::vector<std::pair<StreamRef, std::deque<Lien>>>;
  return *all;
}

void keep_until_done(const Mark& end, const Keepsake& owner) {
  auto entry = std::ranges::find(liens(), end.stream, [](const auto& one) { return one.first; });
  if (entry == liens().end()) entry = liens().insert(entry, {end.stream, {}});
  entry->second.push_back({end.event, owner});
}

void note(History& history, const Mark& end, bool writes) {
  if (writes) {
    history.write = end;
    history.reads.clear();
    return;
  }
  std::erase_if(history.reads,
                [&](const Mark& read) { return read.stream == end.stream || read.event.done(); });
  history.reads.push_back(end);
}

std::vector<QueuePtr> guests_but(const QueuePtr& queue, std::span<const Use> uses) {
  std::vector<QueuePtr> guests;
  for (const Use& use : uses) {
    for (const QueuePtr& guest : use.history->guests) {
      if (guest != queue && std::ranges::count(guests, guest) == 0) guests.push_back(guest);
    }
  }
  return guests;
}

}  // namespace

Array Work::add(const Array& array, bool writes) {
  if (writes) array.writable_bytes();
  uses_.push_back({array.usable().history, writes});
  return array;
}

void Work::queue(nb::handle stream, Device device, const Calls& calls) {
  queue_ = choose(stream, device);
  run(false, calls);
  if (stream.is_none()) queue_->wait();
  release_finished_arrays();
}

void Work::block(nb::handle stream, Device device, const Calls& calls) {
  queue_ = choose(stream, device);
  run(true, calls);
  release_finished_arrays();
}

void Work::add_late(const Use& use) {
  follow({&use, 1});
  uses_.push_back(use);
}

Array Work::result(const AnyView& view) const {
  Array array(view, true);
  array.history->write = end_;
  return array;
}

QueuePtr Work::choose(nb::handle stream, Device device) const {
  if (!stream.is_none()) return to_queue(stream, device);
  // The work would follow a guest anyway, and on its stream that takes no event.
  for (const Use& use : uses_) {
    for (const QueuePtr& guest : use.history->guests) {
      if (guest->ref().device() == device) return guest;
    }
  }
  return spare_queue(device);
}

void Work::follow(std::span<const Use> uses) const {
  const StreamRef stream = queue_->ref();
  std::vector<Event> events;  // A copy, since other threads run during the waits.
  const auto add = [&](const Mark& mark) {
    if (mark.stream != stream) events.push_back(mark.event);
  };
  for (const Use& use : uses) {
    if (use.history->write) add(*use.history->write);
    if (use.writes) std::ranges::for_each(use.history->reads, add);
  }
  for (const QueuePtr& guest : guests_but(queue_, uses)) events.push_back(guest->ref().mark());
  for (const Event& event : events) {
    if (queue_->is_inline()) {
      wait_for_event(event);
    } else {
      without_gil([&] { stream.wait_for(event); });
    }
  }
}

void Work::run(bool blocks, const Calls& calls) {
  const auto mine = queue_->turn.take();
  const StreamRef stream = queue_->ref();
  if (queue_->recorded != nullptr) {
    without_gil([&] { calls(stream); });
    // Nothing has run, so it is the replays that need ordering.
    for (const Use& use : uses_) use.join(*queue_->recorded);
    return;
  }
  follow(uses_);
  if (blocks) queue_->drain();
  try {
    without_gil([&] { calls(stream); });
  } catch (const GraphError&) {
    finish();  // It has queued the last good graph.
    throw;
  }
  finish();
}

void Work::finish() {
  if (queue_->is_inline()) return;
  end_ = {queue_->ref(), queue_->ref().mark()};
  for (const Use& use : uses_) {
    note(*use.history, *end_, use.writes);
    if (use.history->borrowed != nullptr) keep_until_done(*end_, use.history->owner);
  }
  for (const QueuePtr& guest : guests_but(queue_, uses_)) guest->ref().wait_for(end_->event);
}

void release_finished_arrays() {
  std::vector<Lien> finished;  // Their ends run any Python code, so they come after the search.
  for (auto& [stream, list] : liens()) {
    for (; !list.empty() && list.front().end.done(); list.pop_front()) {
      finished.push_back(std::move(list.front()));
    }
  }
  std::erase_if(liens(), [](const auto& entry) { return entry.second.empty(); });
}

bool release_all_arrays() {
  std::vector<Event> ends;
  for (const auto& [stream, list] : liens()) ends.push_back(list.back().end);
  for (const Event& end : ends) wait_until([&] { return end.done(); });
  release_finished_arrays();
  return !ends.empty();
}

}  // namespace cistern::python
