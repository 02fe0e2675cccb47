#include "channel/sender/outbox.hpp"

#include <algorithm>

#include "channel/after_all.hpp"

namespace cistern::detail {
namespace {

std::exception_ptr first_fault(const std::vector<Event>& marks) {
  std::exception_ptr first;
  for (const Event& mark : marks) {
    if (const std::exception_ptr fault = settle(mark); !first) first = fault;
  }
  return first;
}

}  // namespace

Outbox::Outbox(ChannelName name, std::size_t depth)
    : name_(std::move(name)),
      depth_(depth),
      control_memory_(Location::host().with_sharing(), sizeof(Control)),
      control_(*static_cast<Control*>(control_memory_.data())),
      slots_(ChannelLimits::kSlots),
      queue_(control_, depth) {}

void Outbox::Disown::operator()(Outbox* outbox) const noexcept {
  std::unique_lock lock(outbox->mutex_);
  outbox->disowned_ = true;
  if (outbox->loans_ != 0) return;
  lock.unlock();
  delete outbox;
}

void Outbox::add_slot(Buffer<std::byte> bytes) {
  const auto index = static_cast<std::uint32_t>(slots());
  slots_.at(index) = std::make_unique<Slot>(*this, index, std::move(bytes), control_.notes[index]);
  const std::lock_guard lock(mutex_);
  control_.slots = static_cast<std::uint32_t>(++slot_count_);
  queue_.free_slot(index);
}

void Outbox::require_open(const char* operation) const {
  if (closed_) throw InvalidState(operation, ": the stream of ", name_.label(), " has been ended");
}

Outbox::Lent Outbox::lend(bool may_grow) {
  const std::lock_guard lock(mutex_);
  require_open("loan");
  throw_fault();
  if (loans_ == depth_) {
    throw InvalidState("loan: ", name_.label(), " has ", loans_,
                       " loans out, which fills its queue; ", "publish one, or raise queue_frames");
  }
  if (held_back_ || !queue_.has_room(reserved_)) return {};
  std::optional<std::uint32_t> index = queue_.take_slot();
  if (!index && !may_grow) index = queue_.take_slot_by_dropping();
  if (!index) return {.needs_slot = may_grow};
  ++loans_;
  ++reserved_;
  return {slots_[*index].get()};
}

Slot* Outbox::lend_at_once() {
  const std::lock_guard lock(mutex_);
  if (closed_ || fault_ || held_back_ || !queue_.has_room(reserved_)) return nullptr;
  const std::optional<std::uint32_t> index = queue_.take_slot();
  if (!index) return nullptr;
  ++loans_;
  ++reserved_;
  return slots_[*index].get();
}

bool Outbox::publish_at_once(Slot& slot) {
  const std::lock_guard lock(mutex_);
  if (closed_ || !waiting_.empty()) return false;
  commit(slot);
  --loans_;
  return true;
}

bool Outbox::publish(Slot& slot, std::vector<Event> marks) {
  if (std::ranges::all_of(marks, &Event::done) && !first_fault(marks) && publish_at_once(slot)) {
    return false;
  }
  std::unique_lock lock(mutex_);
  if (closed_) {
    lock.unlock();
    first_fault(marks);  // Nothing else keeps the slot's memory from being freed under them now.
    require_open("publish");
  }
  waiting_.push_back({&slot, std::move(marks)});
  --loans_;
  ++unsettled_;
  return true;
}

void Outbox::commit(Slot& slot) {
  queue_.push(slot.header);
  --reserved_;
  published_.store(queue_.published(), std::memory_order_relaxed);
  bytes_.store(bytes_published() + slot.header.size_bytes, std::memory_order_relaxed);
  bell().ring();
  if (const std::optional<std::uint32_t> next = queue_.next_slot()) {
    const Buffer<std::byte>& memory = slots_[*next]->memory;
    if (memory.location().on_host()) os::prefetch_to_write(memory.data());
  }
}

void Outbox::take_back(Slot& slot) {
  queue_.free_slot(slot.header.slot);
  --reserved_;
  bell().ring();
}

void Outbox::abandon(Slot& slot) noexcept {
  std::unique_lock lock(mutex_);
  --loans_;
  if (closed_) {
    // The slot's memory waits for its streams when it is freed.
    --reserved_;
    const bool last = disowned_ && loans_ == 0;
    lock.unlock();
    if (last) delete this;
    return;
  }
  lock.unlock();
  after_all(slot.uses, [this, &slot] {
    const std::lock_guard again(mutex_);
    take_back(slot);
    settled_.notify_all();
  });
}

void Outbox::settle_next() {
  std::unique_lock lock(mutex_);
  Slot& slot = *waiting_.front().slot;
  std::vector<Event> marks = std::move(waiting_.front().marks);
  lock.unlock();
  const std::exception_ptr fault = first_fault(marks);
  lock.lock();
  fault ? take_back(slot) : commit(slot);
  if (!fault_) fault_ = fault;
  waiting_.pop_front();
  --unsettled_;
  settled_.notify_all();
}

void Outbox::flush() {
  std::unique_lock lock(mutex_);
  settled_.wait(lock, [this] { return reserved_ == loans_; });
}

void Outbox::close(Control::State state) {
  std::unique_lock lock(mutex_);
  closed_ = true;
  settled_.wait(lock, [this] { return reserved_ == loans_; });
  // A stream that has lost frames must not pass for a whole one.
  queue_.close(fault_ ? Control::State::Abandoned : state);
  bell().ring();
}

void Outbox::throw_fault() {
  if (fault_) std::rethrow_exception(std::exchange(fault_, lasting_fault_));
}

void Outbox::keep_fault(std::exception_ptr fault, bool lasting) {
  const std::lock_guard lock(mutex_);
  if (lasting) lasting_fault_ = fault;
  if (!fault_) fault_ = std::move(fault);
  bell().ring();
}

void Outbox::throw_kept_fault() {
  const std::lock_guard lock(mutex_);
  throw_fault();
}

void Outbox::admit(std::size_t seat, Terms terms) {
  const std::lock_guard lock(mutex_);
  queue_.admit(seat, terms);
  bell().ring();
}

void Outbox::evict(std::size_t seat, bool lost) {
  const std::lock_guard lock(mutex_);
  queue_.evict(seat);
  if (lost) ++receivers_lost_;
  bell().ring_regardless();  // The receiver may have died in the middle of a ring.
}

void Outbox::hold_back(bool held) {
  const std::lock_guard lock(mutex_);
  held_back_ = held;
  bell().ring();
}

SenderStats Outbox::stats() {
  const std::lock_guard lock(mutex_);
  return {.published = queue_.published(),
          .dropped = queue_.dropped(),
          .receivers = queue_.receivers(),
          .receivers_lost = receivers_lost_,
          .slots = slots(),
          .free_slots = queue_.free_slots()};
}

}  // namespace cistern::detail
