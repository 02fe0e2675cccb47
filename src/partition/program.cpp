#include "partition/program.hpp"

#include <algorithm>

#include "jit/value_type.hpp"
#include "memory/access.hpp"
#include "os/threads.hpp"

namespace cistern::detail {

OklProgram::OklProgram(okl::Translation translation, const KernelSource& source,
                       ModuleCache& modules, std::span<const std::size_t> elements)
    : translation_(std::move(translation)) {
  for (const okl::Stage& stage : translation_.stages) {
    const Kernel kernel = modules.compile(translation_.unit(stage, source));
    stages_.push_back({kernel, Scheduler(stage, kernel, elements)});
  }
  if (!elements.empty()) return;  // The runner allows no overlap at all.
  const std::vector<okl::Variable*>& declared = translation_.tree->kernel->parameters;
  const auto in_any = [&](okl::Variables okl::Stage::*set, std::size_t i) {
    return declared[i]->memory != nullptr &&
           std::ranges::any_of(translation_.stages, [&](const okl::Stage& stage) {
             return (stage.*set).contains(declared[i]->memory);
           });
  };
  for (std::size_t i = 0; i < declared.size(); ++i) {
    for (std::size_t j = 0; j < declared.size(); ++j) {
      if (i != j && in_any(&okl::Stage::steady, i) && in_any(&okl::Stage::writes, j))
        apart_.emplace_back(i, j);
    }
  }
}

void OklProgram::require_apart(std::span<const Argument> arguments) const {
  const std::vector<okl::Variable*>& declared = translation_.tree->kernel->parameters;
  for (const auto& [steady, written] : apart_) {
    if (!overlap(Launch::array_in(arguments[steady]), Launch::array_in(arguments[written])))
      continue;
    throw InvalidArgument("launch ", name(), ": '", declared[steady]->name,
                          "' is read outside the innermost loops, so it must not overlap '",
                          declared[written]->name,
                          "', which is written; pass a copy, or slices that are apart");
  }
}

std::span<const Parameter> OklProgram::parameters() const {
  const std::vector<Parameter>& all = Function::of(stages_.front().kernel)->parameters;
  return std::span(all).first(all.size() - 1);
}

void OklProgram::launch(std::span<const Argument> arguments, StreamRef stream) const {
  const std::span<const Parameter> wanted = parameters();
  if (arguments.size() != wanted.size()) {
    throw InvalidArgument("launch ", name(), ": it takes ", wanted.size(), " arguments, not ",
                          arguments.size());
  }
  Launch first(stages_.front().kernel, {});
  first.take(arguments, stream);
  require_apart(arguments);
  auto& scalars = os::thread_scratch<std::vector<std::optional<std::int64_t>>, struct Scalars>();
  scalars.assign(wanted.size(), std::nullopt);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    std::int64_t value = 0;
    const bool is_integer = wanted[i].passing == Passing::Value && wanted[i].type.dtype &&
                            *wanted[i].type.dtype <= DType::UInt64;
    if (is_integer &&
        convert(wanted[i].type, first.argument(i), ValueType::of(DType::Int64), &value))
      scalars[i] = value;
  }
  std::vector<Launch> later(stages_.size() - 1, first);
  const auto launch_of = [&](std::size_t stage) -> Launch& {
    return stage == 0 ? first : later[stage - 1];
  };
  for (std::size_t i = 0; i < stages_.size(); ++i) {
    launch_of(i).function = Function::of(stages_[i].kernel);
    stages_[i].scheduler.complete(launch_of(i), scalars);
  }
  for (std::size_t i = 0; i < stages_.size(); ++i) {
    stages_[i].scheduler.used_on(stream);
    launch_of(i).queue(arguments, stream);
  }
}

okl::Setting setting_for(Device device) {
  return {.compute_capability = device.is_cpu() ? 0 : device.properties().compute_capability};
}

}  // namespace cistern::detail
