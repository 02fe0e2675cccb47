#include "cistern/jit/kernel.hpp"

#include <fmt/core.h>

#include "core/counting.hpp"
#include "jit/launch.hpp"
#include "jit/value_type.hpp"

namespace cistern {

std::optional<std::string> detail::misalignment(const Parameter& parameter, const void* data) {
  const std::size_t alignment = parameter.type.alignment_bytes;
  if (reinterpret_cast<std::uintptr_t>(data) % alignment == 0) return std::nullopt;
  return fmt::format("the kernel's elements are aligned to {} bytes, but the array at {} is not",
                     alignment, data);
}

void detail::count_use_in_place(View<const std::byte> array, bool written, StreamRef stream) {
  if (stream.device().is_cpu() || array.empty() || !array.location().on_host()) return;
  written ? count_download(array.size(), stream) : count_upload(array.size(), stream);
}

Device Kernel::device() const { return function_->device; }

const std::string& Kernel::name() const { return function_->name; }

std::string Kernel::signature() const {
  std::string list;
  for (const detail::Parameter& parameter : function_->parameters) {
    list += (list.empty() ? "" : ", ") + parameter.text();
  }
  return fmt::format("{}({})", name(), list);
}

void Kernel::launch(const Grid& grid, std::span<const Argument> arguments, StreamRef stream) const {
  if (arguments.size() != function_->parameters.size()) {
    throw InvalidArgument("launch ", signature(), ": it takes ", function_->parameters.size(),
                          " arguments, not ", arguments.size());
  }
  detail::Launch packed(*this, grid);
  packed.take(arguments, stream);
  packed.queue(arguments, stream);
}

void detail::Launch::take(std::span<const Argument> offered, StreamRef stream) {
  const Device device = function->device;
  if (stream.device() != device) {
    throw InvalidArgument("launch ", function->name, ": the kernel is loaded on ", device,
                          ", but the stream belongs to ", stream.device());
  }
  for (std::size_t i = 0; i < offered.size(); ++i) {
    const Argument& given = offered[i];
    const Parameter& parameter = function->parameters[i];
    const auto refuse = [&](const auto&... why) {
      throw InvalidArgument("launch ", function->name, ", argument ", i + 1, ": ", why...);
    };
    if (given.offer_ == Offer::Value && parameter.passing == Passing::Value &&
        is_number(parameter.type)) {
      if (!convert(given.type_, given.value_.data(), parameter.type, argument(i))) {
        refuse(explain_misfit(given.type_, given.value_.data(), parameter.type));
      }
      continue;
    }
    if (const auto refusal = parameter.refusal(given.offer_, given.type_)) refuse(*refusal);
    if (given.offer_ == Offer::Value || given.offer_ == Offer::Appender) {
      set(i, given.value_.data());
      continue;
    }
    const View<const std::byte>& array = given.array_;
    if (!array.empty() && !array.location().reachable_from(device)) {
      refuse("it is in ", array.location(), ", which ", device, " cannot reach; copy it first");
    }
    if (const auto refusal = misalignment(parameter, array.data())) refuse(*refusal);
    const SpanBytes span = {array.data(), array.size() / given.type_.size_bytes, nullptr};
    set(i, &span);
  }
}

void detail::Launch::queue(std::span<const Argument> taken, StreamRef stream) const {
  if (const auto refusal = function->refusal(grid)) {
    throw InvalidArgument("launch ", function->name, ": ", *refusal);
  }
  for (std::size_t i = 0; i < taken.size(); ++i) {
    const bool written = taken[i].offer_ == Offer::Array && function->parameters[i].writable;
    const View<const std::byte>& array = taken[i].array_;
    written ? writable(array).used_on(stream) : array.used_on(stream);
    count_use_in_place(array, written, stream);
  }
  function->code.used_on(stream);
  function->device.is_cpu() ? queue_on_cpu(*this, stream) : queue_on_cuda(*this, stream);
}

}  // namespace cistern
