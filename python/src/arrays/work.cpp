#include "arrays/work.hpp"

#include "arrays/liens.hpp"
#include "cistern/graph/update_report.hpp"

namespace cistern::python {
namespace {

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
      if (guest == queue || guest->ended() || std::ranges::count(guests, guest) != 0) continue;
      guests.push_back(guest);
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
  if (stream.is_none()) queue_->wait(end_ ? std::optional(end_->event) : std::nullopt);
  release_finished_arrays();
}

void Work::block(nb::handle stream, Device device, const Calls& calls) {
  queue_ = choose(stream, device);
  run(true, calls);
  release_finished_arrays();
}

void Work::add_late(const Use& use) {
  take_turns_at({&use, 1});
  follow({&use, 1});
  uses_.push_back(use);
}

Array Work::result(const AnyView& view) const {
  Array array(view, true);
  array.history->write = end_;
  if (queue_ && queue_->has_owner()) array.history->first_user = queue_;
  return array;
}

QueuePtr Work::choose(nb::handle stream, Device device) const {
  if (!stream.is_none()) return to_queue(stream, device);
  // The work would follow a guest anyway, and on its stream that takes no event.
  for (const QueuePtr& guest : guests_but(nullptr, uses_)) {
    if (guest->ref().device() == device) return guest;
  }
  return spare_queue(device);
}

void Work::take_turns_at(std::span<const Use> uses) {
  std::vector<Turn*> wanted;
  for (const Use& use : uses) {
    if (use.history->turn) wanted.push_back(use.history->turn.get());
  }
  std::ranges::sort(wanted);  // Every thread takes them in one order.
  for (Turn* turn : wanted) turns_.push_back(turn->take());
}

void Work::follow(std::span<const Use> uses) const {
  const StreamRef stream = queue_->ref();
  std::vector<Mark> marks;
  for (const Use& use : uses) use.find_predecessors(marks);
  for (const QueuePtr& guest : guests_but(queue_, uses))
    marks.push_back({guest->ref(), guest->ref().mark()});
  for (const Mark& mark : marks) {
    if (mark.stream == stream) continue;
    if (queue_->is_inline()) {
      wait_for_event(mark.event);
    } else {
      without_gil([&] { stream.wait_for(mark.event); });
    }
  }
}

void Work::run(bool blocks, const Calls& calls) {
  const auto mine = queue_->turn.take();
  const std::shared_ptr<void> end_turns(nullptr, [this](void*) { turns_.clear(); });
  take_turns_at(uses_);
  const StreamRef stream = queue_->ref();
  if (queue_->recorded != nullptr) {
    without_gil([&] { calls(stream); });
    // Nothing has run, so it is the replays that need ordering.
    for (const Use& use : uses_) use.join(*queue_->recorded);
    return;
  }
  if (std::ranges::any_of(uses_, [](const Use& use) { return use.history->only_recorded; })) {
    throw InvalidState("call: pass call.stream with a block's arrays, or the work is not recorded");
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
    if (!use.history->borrowed.empty()) add_lien(use, *end_);
  }
  for (const QueuePtr& guest : guests_but(queue_, uses_)) guest->ref().wait_for(end_->event);
}

}  // namespace cistern::python
