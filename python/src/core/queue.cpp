#include "core/queue.hpp"

#include <map>

namespace cistern::python {
namespace {

constexpr std::uintptr_t kLegacyStream = 1;
constexpr std::uintptr_t kPerThreadStream = 2;

// The GIL guards these lists. They are never destroyed, since CUDA may be gone by then.

auto& wrappers() {
  static auto* const all = new std::map<std::pair<int, std::uintptr_t>, QueuePtr>;
  return *all;
}

auto& introduced() {
  static auto* const all = new std::vector<std::weak_ptr<Queue>>;
  return *all;
}

/// The latest goes first, since a stream that is lent to a function may be an older one.
QueuePtr introduced_queue(std::uintptr_t handle) {
  for (auto known = introduced().rbegin(); known != introduced().rend(); ++known) {
    QueuePtr queue = known->lock();
    if (queue && !queue->ended() && handle_of(*queue) == handle) return queue;
  }
  return nullptr;
}

auto& spares() {
  static auto* const all = new std::vector<QueuePtr>;
  return *all;
}

/// Lets go of the streams that only their wrappers keep alive. A wrapper with no owner must stay,
/// since its end would wait for a stream that may be gone.
void drop_idle_wrappers() {
  constexpr std::size_t kFewWrappers = 64;
  if (wrappers().size() < kFewWrappers) return;
  std::vector<QueuePtr> idle;  // Their ends release the GIL, so they come after the search.
  std::erase_if(wrappers(), [&](const auto& entry) {
    const QueuePtr& queue = entry.second;
    if (queue.use_count() > 1 || !queue->has_owner() || !queue->ref().done()) return false;
    idle.push_back(queue);
    return true;
  });
}

}  // namespace

StreamRef Queue::ref() const {
  if (ended_) throw InvalidState("stream: it was lent to a function that has returned");
  return ref_ ? *ref_ : inline_stream();
}

void Queue::drain() {
  if (ref().done()) return;
  wait_until([end = ref().mark()] { return end.done(); });
}

void Queue::wait(std::optional<Event> end) {
  const StreamRef stream = ref();
  if (!end) {
    const auto mine = turn.take();
    end = stream.mark();
  }
  // Not for the whole stream, which other threads may keep busy for ever.
  if (!end->done()) wait_until([&] { return end->done(); });
  try {
    end->wait();
  } catch (const Error&) {
    const auto mine = turn.take();
    without_gil([stream] { stream.wait(); });
    throw;
  }
}

std::pair<Turn::Lock, Turn::Lock> take_turns(nb::handle stream, Turn& object) {
  Turn::Lock first;
  if (nb::isinstance<StreamHandle>(stream))
    first = nb::cast<StreamHandle&>(stream).queue->turn.take();
  return {std::move(first), object.take()};
}

StreamHandle introduce(QueuePtr queue) {
  std::erase_if(introduced(), [](const std::weak_ptr<Queue>& known) { return known.expired(); });
  if (queue->ref().native() != nullptr) introduced().push_back(queue);
  return {std::move(queue)};
}

QueuePtr to_queue(nb::handle stream, Device gpu) {
  if (nb::isinstance<StreamHandle>(stream)) return nb::cast<const StreamHandle&>(stream).queue;
  static const nb::handle describe = support("describe_stream").release();
  const nb::object found = describe(stream);
  if (!found[1].is_none()) {
    gpu = Device::cuda(nb::cast<int>(found[1]));
  } else if (gpu.kind() != DeviceKind::Cuda) {
    gpu = Device::cuda();
  }
  return foreign_queue(gpu, nb::cast<std::uintptr_t>(found[0]), stream);
}

QueuePtr foreign_queue(Device gpu, std::uintptr_t handle, nb::handle owner) {
  if (handle <= kPerThreadStream) handle = 0;
  if (QueuePtr own = introduced_queue(handle)) return own;
  const std::pair key(gpu.index(), handle);
  if (!wrappers().contains(key)) {
    drop_idle_wrappers();
    void* native = reinterpret_cast<void*>(handle);  // NOLINT(performance-no-int-to-ptr)
    wrappers().emplace(key, std::make_shared<Queue>(Stream::wrap(gpu, native)));
  }
  QueuePtr queue = wrappers().at(key);
  if (handle != 0 && !owner.is_none() && !queue->has_owner())
    queue->set_owner(keep(nb::borrow(owner)));
  return queue;
}

QueuePtr current_cupy_queue(Device gpu) {
  if (imported("cupy").is_none()) return nullptr;
  const nb::object stream = support("cupy_stream")(gpu.index());
  return stream.is_none()
             ? nullptr
             : foreign_queue(gpu, nb::cast<std::uintptr_t>(stream.attr("ptr")), stream);
}

QueuePtr spare_queue(Device device) {
  if (device.is_cpu()) return std::make_shared<Queue>();
  constexpr int kMostBusy = 16;
  int busy = 0;
  for (const QueuePtr& queue : spares()) {
    if (queue.use_count() > 1 || queue->ref().device() != device) continue;
    if (queue->ref().done() || ++busy == kMostBusy) return queue;
  }
  Stream stream = without_gil([device] { return Stream(device); });
  return spares().emplace_back(std::make_shared<Queue>(std::move(stream)));
}

std::uintptr_t handle_of(const Queue& queue) {
  return std::max(reinterpret_cast<std::uintptr_t>(queue.ref().native()), kLegacyStream);
}

}  // namespace cistern::python
