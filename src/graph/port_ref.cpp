#include "cistern/graph/port_ref.hpp"

#include <array>

#include "graph/context.hpp"
#include "jit/value_type.hpp"

namespace cistern {
namespace {

using namespace detail::graph;

/// A port whose handle has been checked.
struct Handled {
  Handled(const std::weak_ptr<BlockState>& handle, std::size_t port, const char* operation_name)
      : block(usable(handle)), index(port), operation(operation_name) {}

  const PortSpec& spec() const { return block->definition->ports[index]; }
  PortSettings& settings() const { return block->ports[index]; }
  Context& context() const { return *block->context; }
  void changed(Changes what) const { context().blocks.block_changed.raise(*block, what); }

  template <class Failure = InvalidArgument, class... Parts>
  void require(bool holds, const Parts&... why) const {
    if (!holds) throw Failure(operation, ": ", block->label(index), ": ", why...);
  }

  void bind(Binding next) const {
    context().connections.disconnect({block->id, index});
    const Binding* old = settings().binding.get();
    if (old && old->data == next.data && old->count == next.count && old->counter == next.counter &&
        old->writable == next.writable && old->overflow == next.overflow &&
        same_type(old->type, next.type)) {
      return;
    }
    settings().binding = std::make_shared<const Binding>(std::move(next));
    changed(kArrayChanged);
  }

  const PortInstance& running() const {
    require(gives_array(spec().role), "it is not an output");
    const Instance* instance = context().engine.instance_of(*block);
    require<InvalidState>(instance != nullptr, "the block is in no graph yet; call update first");
    return instance->ports[index];
  }

  const BlockPointer block;
  const std::size_t index;
  const char* const operation;
};

}  // namespace

std::optional<DType> PortRef::dtype() const {
  return Handled(block_, index_, "dtype").spec().type.dtype;
}

void PortRef::set_value(const detail::ValueType& type, const void* value) const {
  const Handled port(block_, index_, "set");
  port.require(port.spec().role == Role::Parameter, "it is not a parameter");
  std::string& current = port.settings().value;
  std::array<char, sizeof(double)> number = {};
  if (!same_type(type, port.spec().type)) {
    if (!convert(type, value, port.spec().type, number.data())) {
      port.require(false, explain_misfit(type, value, port.spec().type));
    }
    value = number.data();
  }
  const std::string_view next(static_cast<const char*>(value), current.size());
  if (current == next) return;
  current = next;
  port.changed(kScalarChanged);
}

void PortRef::bind_array(View<const std::byte> bytes, const detail::ValueType& type, bool writable,
                         std::optional<View<const std::uint32_t>> count) const {
  const Handled port(block_, index_, "bind");
  port.require(is_array(port.spec().role), "it is not an array; a parameter takes set");
  Binding next = {Range(bytes), type, writable};
  const bool seeds = port.block->definition->delays_list && index_ == kDelayOut;
  port.require(count || !seeds, "a delayed list starts from a view and a count; give both");
  if (count) {
    port.require(takes_array(port.spec().role) || seeds,
                 "only an input or a delayed list takes a count");
    port.require(count->size() == 1, "the count is one element, not ", count->size());
    next.count = Range(count->bytes());
  }
  port.bind(std::move(next));
}

void PortRef::bind(AnyAppendBuffer& list) const {
  const Handled port(block_, index_, "bind");
  port.require(port.spec().role == Role::Append, "only an append port takes an append buffer");
  port.require<InvalidState>(!list.counter().empty(), "the append buffer has been moved from");
  port.bind({.data = Range(list.bytes()),
             .type = {list.element_type().dtype(), list.element_type().size_bytes()},
             .writable = true,
             .counter = Range(list.counter().bytes()),
             .overflow = list.overflow()});
}

void PortRef::unbind() const {
  const Handled port(block_, index_, "unbind");
  if (std::exchange(port.settings().binding, nullptr)) port.changed(kArrayChanged);
}

void PortRef::resize(std::optional<std::size_t> size) const {
  const Handled port(block_, index_, "resize");
  port.require(makes_array(port.spec().role), "only an output or scratch has a size of its own");
  port.require(!port.block->definition->is_region(), "a loop's index is one element");
  if (std::exchange(port.settings().size, size) != size) port.changed(kArrayChanged);
}

void PortRef::keep(bool kept) const {
  const Handled port(block_, index_, "keep");
  port.require(gives_array(port.spec().role), "it is not an output");
  if (std::exchange(port.settings().keep, kept) == kept) return;
  port.context().blocks.structure_changed.raise();
}

View<const std::byte> PortRef::result(const detail::ValueType& type) const {
  const Handled port(block_, index_, "view");
  const PortInstance& running = port.running();
  if (!same_type(type, port.spec().type)) {
    port.require(false, "it holds ", text_of(port.spec().type), ", not ", text_of(type));
  }
  const char* obstacle =
      port.context().engine.program()->obstacle_to_reading({port.block->running_index, index_});
  port.require<InvalidState>(obstacle == nullptr, obstacle);
  return running.array.data.bytes();
}

std::size_t PortRef::wait_for_length(StreamRef stream) const {
  const Handled port(block_, index_, "download");
  const PortInstance& running = port.running();
  detail::refuse_recording(stream, "download");
  port.require<InvalidState>(port.context().engine.program()->has_results(),
                             "no frame has filled the arrays yet; call update first");
  port.context().engine.follow_frames(stream);
  if (running.array.count.empty()) return running.size;
  const auto count = running.array.count.bytes().reinterpret<const std::uint32_t>();
  return std::min<std::size_t>(cistern::download(count, stream).front(), running.size);
}

AppendCount PortRef::count() const {
  const Handled port(block_, index_, "count");
  const Range& status = port.running().array.status;
  port.require(!status.empty(), "it is not a list that the graph counts");
  return unpack_count(read_status(status));
}

}  // namespace cistern
