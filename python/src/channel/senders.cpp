#include <atomic>

#include "arrays/copies.hpp"
#include "arrays/work.hpp"
#include "channel/calls.hpp"
#include "channel/loans.hpp"
#include "cistern/channel/sender.hpp"
#include "core/devices.hpp"

namespace cistern::python {
namespace {

/// Set at the exit of a program that an exception has ended.
std::atomic<bool> program_failed = false;

/// A sender whose end tells receivers `SenderLost` if it has failed, as it does in C++.
class SenderEnd {
 public:
  explicit SenderEnd(Sender made) : sender(std::move(made)) {}
  ~SenderEnd() {
    if (!failed && !program_failed) return;
    try {
      const Sender unwinding = std::move(sender);
      throw Error("");
    } catch (const Error&) {
    }
  }

  Sender sender;
  std::atomic<bool> failed = false;
  std::atomic<bool> closed = false;
};

/// Each call takes a hold of its own, so that another thread may close it meanwhile.
struct SenderHandle {
  std::shared_ptr<Sender> get() const {
    if (!end) throw InvalidState("sender: it has ended; make a new one");
    return {end, &end->sender};
  }

  /// As `call_in_slices`, until it is closed.
  ChannelStatus wait(Timeout timeout,
                     const std::function<ChannelStatus(Sender&, ChannelTimeout)>& call) const {
    get();
    return call_in_slices(timeout, [&call, held = end](ChannelTimeout slice) {
      return held->closed ? ChannelStatus::Cancelled : call(held->sender, slice);
    });
  }

  std::shared_ptr<SenderEnd> end;
};

void make_sender(SenderHandle* self, const std::string& name, const LocationLike& where,
                 std::size_t max_frame_bytes, std::size_t queue_frames,
                 std::optional<Profile> profile, WaitMode wait, bool allow_copy,
                 const std::optional<Cluster>& cluster) {
  const Location location = to_location(where);
  const SenderOptions options = {max_frame_bytes, queue_frames, profile, wait, allow_copy, cluster};
  SenderEnd* end = without_gil([&] { return new SenderEnd(Sender(name, location, options)); });
  new (self) SenderHandle{{end, [](SenderEnd* last) { without_gil([last] { delete last; }); }}};
}

/// Nothing if it `may_fail` and the time is up.
std::optional<LoanHandle> take_loan(const SenderHandle& self, FrameLayout layout, Timeout timeout,
                                    bool may_fail = false) {
  std::optional<AnyLoan> loan;
  const ChannelStatus status = self.wait(timeout, [&](Sender& sender, ChannelTimeout slice) {
    ChannelResult<AnyLoan> result = sender.loan(layout, slice);
    const ChannelStatus outcome = result.status();
    loan = std::move(result);
    return outcome;
  });
  if (may_fail && status == ChannelStatus::Timeout) return std::nullopt;
  require_ok(status, "loan");
  return LoanHandle(std::move(*loan), std::move(layout));
}

using Contents = Hinted<"cistern._types.ShapeLike | FrameLayout">;

FrameLayout to_layout(const Contents& shape, const DTypeLike& dtype) {
  if (nb::isinstance<FrameLayout>(shape)) return nb::cast<FrameLayout>(shape);
  return plain_layout(to_element_type(dtype), to_shape(shape));
}

// It only queues, so it keeps the GIL, which also keeps other threads from the loan.
void publish_loan(Sender& sender, LoanHandle& loan, nb::handle stream) {
  if (stream.is_none()) {
    sender.publish(std::move(loan.get()));
  } else {
    const QueuePtr queue = to_queue(stream, sender.location().device);
    const auto mine = queue->turn.take();
    sender.publish(std::move(loan.get()), queue->ref());
  }
  loan.spend();
}

void send_array(const SenderHandle& self, const ArrayLike& array, const StreamLike& stream,
                std::string_view name, std::optional<std::int64_t> capture_ns,
                const Metadata& metadata, Timeout timeout) {
  const std::shared_ptr<Sender> sender = self.get();
  Work work;
  const Array from = work.reads(array);
  const MetadataMap map = metadata.is_none() ? MetadataMap() : to_metadata(metadata);
  LoanHandle loan = *take_loan(self, plain_layout(from.view.type(), from.shape(), name), timeout);
  if (!map.empty()) loan.get().set_metadata(map);
  if (capture_ns) loan.get().set_capture_ns(*capture_ns);
  const Array to = loan.array(name);
  work.queue(stream, copier_of(from.location(), to.location()), [&](StreamRef queue) {
    if (queue.recording()) throw InvalidState("send: it blocks, so it cannot be recorded");
    copy_elements(from, to, queue);
    sender->publish(std::move(loan.get()), queue);
  });
}

void end_sender(SenderHandle& self, bool failed) {
  const std::shared_ptr<SenderEnd> end = std::exchange(self.end, nullptr);
  if (!end) return;
  end->failed = failed;
  end->closed = true;
  if (end.use_count() > 1) end->sender.cancel();
  if (!failed) abandonable([end] { end->sender.end(); });
}

void bind_sender_types(nb::module_& module) {
  nb::enum_<WaitMode>(module, "WaitMode", "How a blocking call passes the time.")
      .value("Sleep", WaitMode::Sleep)
      .value("Spin", WaitMode::Spin, "The least latency, for a thread that has a core to itself.");
  nb::enum_<Profile>(module, "Profile", "What matters most for data that goes to a peer.")
      .value("HighThroughput", Profile::HighThroughput)
      .value("LowLatency", Profile::LowLatency)
      .value("GpuPreferred", Profile::GpuPreferred)
      .value("CpuShared", Profile::CpuShared);
  result_class<SenderStats>(module, "SenderStats", "A sender's frames, receivers and slots.")
      .def_ro("published", &SenderStats::published)
      .def_ro("dropped", &SenderStats::dropped)
      .def_ro("receivers", &SenderStats::receivers)
      .def_ro("receivers_lost", &SenderStats::receivers_lost)
      .def_ro("slots", &SenderStats::slots)
      .def_ro("free_slots", &SenderStats::free_slots);
  module.def("_note_failure", [] { program_failed = true; });
}

}  // namespace

void bind_senders(nb::module_& module) {
  bind_sender_types(module);
  const SenderOptions usual;
  nb::class_<SenderHandle>(module, "Sender",
                           "The one writing end of a named channel. Timeouts are seconds.")
      .def("__init__", &make_sender, "name"_a, "location"_a = "cpu", nb::kw_only(),
           "max_frame_bytes"_a = usual.max_frame_bytes, "queue_frames"_a = usual.queue_frames,
           "profile"_a = nb::none(), "wait"_a = usual.wait, "allow_copy"_a = usual.allow_copy,
           "cluster"_a = nb::none())
      .def(
          "loan",
          [](const SenderHandle& self, const Contents& shape, const DTypeLike& dtype,
             Timeout timeout) { return *take_loan(self, to_layout(shape, dtype), timeout); },
          "shape"_a, "dtype"_a = "uint8", nb::kw_only(), "timeout"_a = nb::none(),
          "A slot for one array or a `FrameLayout`. Blocks while a receiver lags.")
      .def(
          "try_loan",
          [](const SenderHandle& self, const Contents& shape, const DTypeLike& dtype) {
            return take_loan(self, to_layout(shape, dtype), 0, true);
          },
          "shape"_a, "dtype"_a = "uint8", "As `loan`, or `None` if that would wait.")
      .def(
          "publish",
          [](const SenderHandle& self, LoanHandle& loan, const StreamLike& stream) {
            publish_loan(*self.get(), loan, stream);
          },
          "loan"_a, "stream"_a = nb::none(),
          "Returns at once. Receivers get the frame after the work queued so far on `stream`, and "
          "on every stream that has used the loan's arrays.")
      .def("send", &send_array, "array"_a, "stream"_a = nb::none(), nb::kw_only(),
           "name"_a = kDefaultArray, "capture_ns"_a = nb::none(), "metadata"_a = nb::none(),
           "timeout"_a = nb::none(), "Loans a slot, copies `array` into it and publishes it.")
      .def(
          "wait_for_receivers",
          [](const SenderHandle& self, std::size_t count, Timeout timeout) {
            const auto wait = [count](Sender& sender, ChannelTimeout slice) {
              return sender.wait_for_receivers(count, slice);
            };
            require_ok(self.wait(timeout, wait), "wait_for_receivers");
          },
          "count"_a = 1, "timeout"_a = nb::none(), "Blocks until the channel has that many.")
      .def(
          "reserve",
          [](const SenderHandle& self, std::size_t count) {
            abandonable([sender = self.get(), count] { sender->reserve(count); });
          },
          "count"_a, "Makes slots until there are `count`.")
      .def(
          "flush",
          [](const SenderHandle& self) { abandonable([sender = self.get()] { sender->flush(); }); },
          "Blocks until all that was published is receivable.")
      .def(
          "end", [](SenderHandle& self) { end_sender(self, false); },
          "Flushes, ends the stream and frees the name.")
      .def(
          "cancel", [](const SenderHandle& self) { self.get()->cancel(); },
          "Makes one blocking call, the present or else the next, raise `Cancelled`.")
      .def(
          "stats",
          [](const SenderHandle& self) {
            return without_gil([sender = self.get()] { return sender->stats(); });
          },
          "Its frames, receivers and slots.")
      .def_prop_ro("location", [](const SenderHandle& self) { return self.get()->location(); })
      .def_prop_ro("max_frame_bytes",
                   [](const SenderHandle& self) { return self.get()->max_frame_bytes(); })
      .def(
          "__enter__", [](SenderHandle& self) -> SenderHandle& { return self; },
          nb::rv_policy::reference)
      .def(
          "__exit__",
          [](SenderHandle& self, nb::handle /*type*/, nb::handle error, nb::handle /*trace*/) {
            end_sender(self, !error.is_none() && !nb::cast<bool>(support("is_clean_exit")(error)));
          },
          "type"_a.none(), "error"_a.none(), "traceback"_a.none(),
          "Ends it. After an exception, receivers get `SenderLost`.");
}

}  // namespace cistern::python
