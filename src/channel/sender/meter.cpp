#include "channel/sender/meter.hpp"

namespace cistern::detail {
namespace {

/// An idle channel then leaves its file clean.
template <class T>
void set_if_changed(std::atomic<T>& shared, T value) {
  if (shared.load() != value) shared.store(value);
}

}  // namespace

Meter::Meter(Outbox& outbox, RosterPage::Figures& figures)
    : outbox_(outbox), figures_(figures), older_{os::Deadline::clock::now()}, newer_(older_) {
  const Buffer<std::byte>& slot = outbox.slot_memory(0);
  figures.device_kind = slot.location().device.kind();
  figures.device_index = slot.location().device.index();
  figures.max_frame_bytes = slot.size();
  update();
}

void Meter::update() {
  const Reading now = {os::Deadline::clock::now(), outbox_.published(), outbox_.bytes_published()};
  if (now.time - newer_.time >= std::chrono::seconds(1)) older_ = std::exchange(newer_, now);
  const double seconds = std::chrono::duration<double>(now.time - older_.time).count();
  const auto rate = [&](std::uint64_t count) {
    return count != 0 ? static_cast<double>(count) / seconds : 0.0;
  };
  set_if_changed(figures_.frames_per_second, rate(now.frames - older_.frames));
  set_if_changed(figures_.bytes_per_second, rate(now.bytes - older_.bytes));
  set_if_changed(figures_.published, now.frames);
  set_if_changed(figures_.dropped, outbox_.dropped());
}

}  // namespace cistern::detail
