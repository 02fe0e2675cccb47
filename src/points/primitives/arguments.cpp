#include "points/primitives/arguments.hpp"

#include <limits>

#include "core/counting.hpp"
#include "memory/access.hpp"

namespace cistern::detail {
namespace {

bool crosses_bus(View<const std::byte> bytes, Device device) {
  return !bytes.empty() && bytes.location().on_host() && !device.is_cpu();
}

}  // namespace

void ArgumentCheck::length(std::size_t count) const {
  constexpr std::size_t kMaxLength = std::numeric_limits<std::uint32_t>::max();
  if (count > kMaxLength) {
    throw InvalidArgument(operation_, ": ", count, " elements are more than the ", kMaxLength,
                          " that one call takes; split the work");
  }
}

void ArgumentCheck::same_size(const Argument& list, const char* other,
                              std::size_t other_size) const {
  if (list.size != other_size) {
    throw InvalidArgument(operation_, ": ", list.name, " has ", list.size, " elements, but ", other,
                          " has ", other_size, "; slice the larger one");
  }
}

void ArgumentCheck::one_element(const Argument& count) const {
  if (count.size != 1) {
    throw InvalidArgument(operation_, ": ", count.name, " has ", count.size,
                          " elements; give a view of exactly one");
  }
}

std::size_t ArgumentCheck::segment_room(View<const std::uint32_t> starts) const {
  if (starts.empty()) {
    throw InvalidArgument(operation_,
                          ": starts is empty; it needs an element for each segment and one more");
  }
  return starts.size() - 1;
}

void ArgumentCheck::scratch(View<std::byte> given, std::size_t needed_bytes, Device device) const {
  if (given.size() < needed_bytes) {
    throw InvalidArgument(operation_, ": scratch has ", given.size(), " bytes, but ", needed_bytes,
                          " are needed; size it with ", operation_, "_scratch_bytes");
  }
  if (crosses_bus(given, device)) {
    throw InvalidArgument(operation_, ": scratch is in ", given.location(), "; allocate it on ",
                          device);
  }
}

void ArgumentCheck::apart(const Argument& output, std::initializer_list<Argument> others) const {
  for (const Argument& other : others) {
    if (&other != &output && overlap(output.bytes, other.bytes)) {
      throw InvalidArgument(operation_, ": ", output.name, " overlaps ", other.name,
                            "; give each its own memory");
    }
  }
}

void ArgumentCheck::use(std::initializer_list<Argument> inputs,
                        std::initializer_list<Argument> outputs, StreamRef stream) const {
  for (const Argument& input : inputs) use_in_kernel(input.bytes, stream, operation_, input.name);
  for (const Argument& output : outputs) {
    use_in_kernel(output.bytes, stream, operation_, output.name);
    apart(output, inputs);
    apart(output, outputs);
  }
  for (const Argument& input : inputs) {
    if (crosses_bus(input.bytes, stream.device())) count_upload(input.bytes.size(), stream);
  }
  for (const Argument& output : outputs) {
    if (crosses_bus(output.bytes, stream.device())) count_download(output.bytes.size(), stream);
  }
}

}  // namespace cistern::detail
