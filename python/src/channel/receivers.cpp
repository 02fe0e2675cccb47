#include <atomic>

#include "arrays/liens.hpp"
#include "channel/calls.hpp"
#include "channel/frames.hpp"
#include "cistern/channel/directory.hpp"
#include "cistern/channel/receiver.hpp"
#include "core/devices.hpp"

namespace cistern::python {
namespace {

/// Each call takes a hold of its own, so that another thread may close it meanwhile.
struct ReceiverHandle : Guarded<Receiver> {
  std::shared_ptr<Receiver> get() const {
    if (!object) throw InvalidState("receiver: it has been closed; make a new one");
    return object;
  }

  Device device;
  std::atomic<bool> closed = false;
};

void make_receiver(ReceiverHandle* self, const std::string& name, const PoolLike& where,
                   LagPolicy lag, std::size_t max_held, WaitMode wait, bool allow_copy,
                   const std::optional<Cluster>& cluster) {
  const Pool pool = to_pool(where);
  const ReceiverOptions options = {lag, max_held, wait, allow_copy, cluster};
  new (self) ReceiverHandle{Guarded(without_gil([&] { return Receiver(name, pool, options); })),
                            pool.device()};
}

ChannelStatus await_frame(const ReceiverHandle& self, Timeout timeout, const QueuePtr& queue,
                          std::optional<Frame>& frame) {
  const std::optional<StreamRef> stream = queue ? std::optional(queue->ref()) : std::nullopt;
  return call_in_slices(timeout, [&, receiver = self.get()](ChannelTimeout slice) {
    const Turn::Lock mine = self.turn->take_within(slice);
    if (self.closed) return ChannelStatus::Cancelled;
    if (!mine) return ChannelStatus::Timeout;
    ChannelResult<Frame> result =
        stream ? receiver->receive(slice, *stream) : receiver->receive(slice);
    const ChannelStatus status = result.status();
    frame = std::move(result);
    return status;
  });
}

/// Nothing if it `may_fail` and the time is up.
std::optional<FrameHandle> take_frame(ReceiverHandle& self, nb::handle stream, Timeout timeout,
                                      bool may_fail) {
  const QueuePtr queue = stream.is_none() ? nullptr : to_queue(stream, self.device);
  // A Vulkan stream is made to wait for the sender's, and no other is given any work.
  const bool queues = queue && queue->ref().device().kind() == DeviceKind::Vulkan;
  const auto stream_turn = queues ? queue->turn.take() : Turn::Lock();
  std::optional<Frame> frame;
  ChannelStatus status = ChannelStatus::Timeout;
  release_finished_arrays();
  try {
    status = await_frame(self, timeout, queue, frame);
  } catch (const InvalidState& error) {
    // Queued work may be all that holds a frame, by way of another library's array.
    const bool holds_too_many =
        std::string_view(error.what()).find("its max_held") != std::string_view::npos;
    if (!holds_too_many) throw;
    if (!release_all_arrays()) {
      throw InvalidState(error.what(),
                         ". A variable or an array over a frame holds it, and so does work that "
                         "JAX has queued on it");
    }
    status = await_frame(self, timeout, queue, frame);
  }
  if (may_fail && status == ChannelStatus::Timeout) return std::nullopt;
  require_ok(status, "receive");
  FrameHandle handle = {std::make_shared<History>(), std::move(*frame)};
  if (queue) handle.history->guests.push_back(queue);
  return handle;
}

void close_receiver(ReceiverHandle& self) {
  const std::shared_ptr<Receiver> last = std::exchange(self.object, nullptr);
  self.closed = true;
  if (last.use_count() > 1) last->cancel();
}

void bind_receiver_types(nb::module_& module) {
  nb::enum_<LagPolicy>(module, "LagPolicy",
                       "What happens when a receiver is `queue_frames` behind.")
      .value("HoldSender", LagPolicy::HoldSender)
      .value("DropOldest", LagPolicy::DropOldest);
  result_class<ChannelRoute>(module, "ChannelRoute", "How frames come from a sender to a receiver.")
      .def_ro("scope", &ChannelRoute::scope)
      .def_ro("copies", &ChannelRoute::copies)
      .def_ro("location", &ChannelRoute::location);
  result_class<ReceiverStats>(module, "ReceiverStats", "What a receiver has got, lost and copied.")
      .def_ro("received", &ReceiverStats::received)
      .def_ro("dropped", &ReceiverStats::dropped)
      .def_ro("bytes_copied", &ReceiverStats::bytes_copied)
      .def_ro("slots_mapped", &ReceiverStats::slots_mapped);
  result_class<ChannelInfo>(module, "ChannelInfo", "A channel that has a live sender or receiver.")
      .def_ro("name", &ChannelInfo::name)
      .def_ro("has_sender", &ChannelInfo::has_sender)
      .def_ro("receivers", &ChannelInfo::receivers)
      .def_ro("device", &ChannelInfo::device)
      .def_ro("max_frame_bytes", &ChannelInfo::max_frame_bytes)
      .def_ro("published", &ChannelInfo::published)
      .def_ro("dropped", &ChannelInfo::dropped)
      .def_ro("frames_per_second", &ChannelInfo::frames_per_second)
      .def_ro("bytes_per_second", &ChannelInfo::bytes_per_second);
  module.def("list_channels", &list_channels, NoGil(),
             "This user's channels on this host, by name.");
}

}  // namespace

void bind_receivers(nb::module_& module) {
  bind_receiver_types(module);
  const ReceiverOptions usual;
  nb::class_<ReceiverHandle>(module, "_Receiver", "The blocking calls of `cistern.Receiver`.")
      .def("__init__", &make_receiver, "name"_a, "pool"_a = "cpu", nb::kw_only(),
           "lag"_a = usual.lag, "max_held"_a = usual.max_held, "wait"_a = usual.wait,
           "allow_copy"_a = usual.allow_copy, "cluster"_a = nb::none(),
           "Joins a channel, which need not have a sender yet. Frames come in memory that the "
           "device of `pool` reaches.")
      .def(
          "receive",
          [](ReceiverHandle& self, const StreamLike& stream, Timeout timeout) {
            return *take_frame(self, stream, timeout, false);
          },
          "stream"_a = nb::none(), nb::kw_only(), "timeout"_a = nb::none(),
          "Blocks for the next frame, which counts as used on `stream`. Raises `Timeout`, "
          "`Cancelled`, `Ended` or `SenderLost`.")
      .def(
          "try_receive",
          [](ReceiverHandle& self, const StreamLike& stream) {
            return take_frame(self, stream, 0, true);
          },
          "stream"_a = nb::none(), "As `receive`, or `None` if that would wait.")
      .def(
          "fileno",
          [](ReceiverHandle& self) {
            const auto mine = self.turn->take();
            return self.get()->poll_handle().get();
          },
          "For `select`: readable when `try_receive` may have something to tell. Do not read it.")
      .def(
          "cancel", [](const ReceiverHandle& self) { self.get()->cancel(); },
          "Makes one blocking call, the present or else the next, raise `Cancelled`.")
      .def("close", &close_receiver,
           "Leaves the channel, and cancels a call that waits. Frames stay valid.")
      .def_prop_ro("closed", [](const ReceiverHandle& self) { return self.object == nullptr; })
      .def(
          "route", [](const ReceiverHandle& self) { return self.get()->route(); },
          "That of the latest frame.")
      .def(
          "stats", [](const ReceiverHandle& self) { return self.get()->stats(); },
          "What it has got, lost and copied.");
}

}  // namespace cistern::python
