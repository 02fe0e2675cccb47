#include "arrays/work.hpp"
#include "cistern/core/recording.hpp"

namespace cistern::python {
namespace {

struct RecordingHandle {
  std::vector<Use> uses;
  Device device;
  Guarded<Recording> recording;
};

RecordingHandle record_calls(const StreamHandle& stream,
                             const Hinted<"collections.abc.Callable[[], object]">& calls) {
  Queue& queue = *stream.queue;
  const auto mine = queue.turn.take();
  std::vector<Use> uses;
  std::vector<Use>* const outer = std::exchange(queue.recorded, &uses);
  const std::shared_ptr<void> restore(nullptr, [&](void*) { queue.recorded = outer; });
  Recording recording = record(queue.ref(), [&] { calls(); });
  return {uses, queue.ref().device(), Guarded(std::move(recording))};
}

void replay(const RecordingHandle& self, const StreamLike& stream) {
  const auto mine = take_turns(stream, *self.recording.turn);
  Work work;
  for (const Use& use : self.uses) work.add(use);
  work.queue(stream, self.device, [&](StreamRef queue) { self.recording.object->replay(queue); });
}

}  // namespace

void bind_recordings(nb::module_& module) {
  nb::class_<RecordingHandle>(
      module, "Recording",
      "Work that was captured once: a CUDA graph on a GPU. It keeps its arrays alive.")
      .def("replay", &replay, "stream"_a = nb::none(),
           "Runs the work again, on any stream of its device.");
  module.def("record", &record_calls, "stream"_a, "calls"_a,
             "Runs `calls()`, and captures what it queues on `stream` without running that work.");
}

}  // namespace cistern::python
