#include "arrays/liens.hpp"
#include "core/devices.hpp"

namespace cistern::python {
namespace {

StreamHandle wrap_stream(const DeviceLike& where,
                         const Hinted<"cistern._types.StreamLike | int">& native) {
  const Device device = to_device(where);
  if (device.kind() != DeviceKind::Cuda) {
    throw InvalidArgument("wrap: only a CUDA stream can be wrapped, and ", device, " has none");
  }
  if (nb::isinstance<nb::int_>(native))
    return {foreign_queue(device, nb::cast<std::uintptr_t>(native))};
  return {to_queue(native, device)};
}

void wait_for_stream(const StreamHandle& self) {
  self.queue->wait();
  release_finished_arrays();
}

}  // namespace

void bind_streams(nb::module_& module) {
  nb::class_<Event>(module, "Event", "A place in a stream's queue, made by `Stream.mark`.")
      .def("done", &Event::done, "Whether all the work before the mark has run.")
      .def("wait", &wait_for_event, "Blocks until `done()`, and raises the stream's fault.");

  nb::class_<StreamHandle>(module, "Stream",
                           "A queue of work that runs in order on one device. On the CPU it has a "
                           "thread of its own.")
      .def(
          "__init__",
          [](StreamHandle* self, const DeviceLike& where) {
            Stream stream = without_gil([device = to_device(where)] { return Stream(device); });
            new (self) StreamHandle(introduce(std::make_shared<Queue>(std::move(stream))));
          },
          "device"_a)
      .def_static("wrap", &wrap_stream, "device"_a, "native"_a,
                  "Wraps another library's CUDA stream, or a `cudaStream_t` that outlives its use.")
      .def_prop_ro("device", [](const StreamHandle& self) { return self.queue->ref().device(); })
      .def_prop_ro(
          "native",
          [](const StreamHandle& self) {
            return reinterpret_cast<std::uintptr_t>(self.queue->ref().native());
          },
          "The `cudaStream_t` of a CUDA stream, and 0 for any other.")
      .def_prop_ro("recording",
                   [](const StreamHandle& self) { return self.queue->ref().recording(); })
      .def(
          "done", [](const StreamHandle& self) { return self.queue->ref().done(); },
          "Whether all queued work has run.")
      .def("wait", &wait_for_stream, "Blocks until all queued work has run, and raises its fault.")
      .def(
          "mark",
          [](const StreamHandle& self) {
            const auto mine = self.queue->turn.take();
            return self.queue->ref().mark();
          },
          "Marks the end of the work queued so far.")
      .def(
          "wait_for",
          [](const StreamHandle& self, const Event& event) {
            const auto mine = self.queue->turn.take();
            without_gil([&] { self.queue->ref().wait_for(event); });
          },
          "event"_a, "Makes later work start after `event`.")
      .def(
          "__cuda_stream__", [](const StreamHandle& self) -> Hinted<"tuple[int, int]"> {
            const StreamRef stream = self.queue->ref();
            if (stream.device().kind() != DeviceKind::Cuda) {
              throw InvalidArgument("stream: it belongs to ", stream.device(), ", not to CUDA");
            }
            return nb::object(nb::make_tuple(0, reinterpret_cast<std::uintptr_t>(stream.native())));
          })
      .def("__repr__", [](const StreamHandle& self) {
        return text_of("<cistern.Stream on ", self.queue->ref().device(), ">");
      });
}

}  // namespace cistern::python
