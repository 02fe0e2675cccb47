#include "kernels/graph.hpp"

#include "kernels/calls.hpp"

namespace cistern::python {

void Graph::rebind(const PortName& port, std::vector<Use> uses) {
  for (const Use& use : std::exchange(bound_[port], std::move(uses))) use.join(unbound_);
}

void Graph::forget_removed_blocks() {
  for (const auto& [port, uses] : bound_) {
    try {
      context()[port.first];
    } catch (const InvalidArgument&) {
      rebind(port, {});
    }
  }
}

UpdateReport Graph::apply_edits(nb::handle stream, bool with_frame) {
  const auto mine = take_turns(stream, turn_);
  Work work;
  work.add({history_, true});
  const auto add = [&](const Use& use) { work.add(use); };
  for (const auto& [port, uses] : bound_) std::ranges::for_each(uses, add);
  std::ranges::for_each(unbound_, add);
  std::ranges::for_each(recorded_, add);
  const CallScope scope([&](const Use& use) {
    use.join(recorded_);
    work.add_late(use);
  });
  UpdateReport report;
  work.queue(stream, context().device(), [&](StreamRef queue) {
    report = with_frame ? context().update(queue) : context().compile(queue);
  });
  if (!report.stale) unbound_.clear();
  return report;
}

}  // namespace cistern::python
