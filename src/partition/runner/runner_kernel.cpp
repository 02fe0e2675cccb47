#include "partition/runner/runner_kernel.hpp"

#include <algorithm>

#include "cistern/memory/transfer.hpp"

namespace cistern::detail {

const OklProgram& RunnerKernel::program(const char* operation) const {
  if (!program_) throw InvalidState(operation, " ", name(), ": it has no code yet; call build");
  return *program_;
}

void RunnerKernel::build(KernelSource source) {
  if (source.entry.empty()) source.entry = name();
  const std::vector<std::size_t>& elements = runner_->options.elements;
  okl::Setting setting = setting_for(runner_->device());
  setting.prelude = signature_.preamble();
  setting.operators = definition_.operators;
  setting.partitions = std::ssize(elements);
  setting.most_elements = static_cast<std::int64_t>(std::ranges::max(elements));
  okl::Translation translation = translate(source, setting);
  signature_.check_names(translation);
  auto built = std::make_unique<const OklProgram>(std::move(translation), source, runner_->modules,
                                                  elements);
  signature_.check_types(*built->translation().tree->kernel, built->parameters());
  program_ = std::move(built);
}

void RunnerKernel::set(std::string_view scalar, ScalarValue value) {
  const auto found = std::ranges::find(definition_.scalars, scalar, &Definition::Scalar::name);
  if (found == definition_.scalars.end())
    throw InvalidArgument("set: ", name(), " has no scalar '", scalar, "'");
  explained([&] { found->set(value); }, "set ", scalar, " of ", name());
}

void RunnerKernel::require_device(StreamRef stream, const char* operation) const {
  if (stream.device() == runner_->device()) return;
  throw InvalidArgument(operation, " ", name(), ": the runner is on ", runner_->device(),
                        ", but the stream belongs to ", stream.device());
}

/// The translation takes it that what is written has one name.
void RunnerKernel::require_apart() const {
  struct Range {
    const std::byte* begin;
    const std::byte* end;
    const Definition::Array* array;
  };
  std::vector<Range> ranges;
  for (const Definition::Array& array : definition_.arrays) {
    for (const View<const std::byte>& each : array.memory->ranges()) {
      if (!each.empty()) ranges.push_back({each.data(), each.data() + each.size(), &array});
    }
  }
  std::ranges::sort(ranges, {}, &Range::begin);
  const Range* farthest = nullptr;
  const Range* farthest_written = nullptr;
  for (const Range& range : ranges) {
    const Range* rival = range.array->written() ? farthest : farthest_written;
    if (rival != nullptr && rival->end > range.begin) {
      throw InvalidArgument("run ", name(), ": the memory of '", rival->array->spec.name,
                            "' overlaps that of '", range.array->spec.name,
                            "', and is written; bind it once, with in_out");
    }
    if (farthest == nullptr || range.end > farthest->end) farthest = &range;
    if (range.array->written() &&
        (farthest_written == nullptr || range.end > farthest_written->end))
      farthest_written = &range;
  }
}

void RunnerKernel::check_run(StreamRef stream) {
  require_device(stream, "run");
  if (checked_rebindings_ != runner_->rebindings) require_apart();
  checked_rebindings_ = runner_->rebindings;
  for (const Definition::Array& array : definition_.arrays) {
    const ParamSpec& spec = array.spec;
    if (array.memory->in_place()) continue;
    if (spec.copies_to || spec.copies_back) {
      refuse_recording(stream, "a run with copies");
      explained([&] { array.host_pieces(!spec.copies_back, runner_->options.elements); }, "run ",
                name(), ", array '", spec.name, "'");
    }
    const bool is_read = spec.role == ParamSpec::Role::Input || spec.role == ParamSpec::Role::InOut;
    if (is_read && !spec.copies_to && !array.memory->filled()) {
      throw InvalidState(
          "run ", name(), ": '", spec.name,
          "' has no values on the device yet; define it with copy_to(), or call copy_to first");
    }
  }
}

void RunnerKernel::run(StreamRef stream) {
  const OklProgram& code = program("run");
  check_run(stream);
  arguments_.clear();
  arguments_.push_back(array_argument(runner_->elements, runner_->options.int_type, false));
  for (const Definition::Array& array : definition_.arrays) {
    if (array.spec.copies_to) copy(array, std::nullopt, true, stream);
    array.memory->used_on(stream, array.written());
    arguments_.push_back(array.memory->values(array.written()));
    if (!array.is_matrix()) arguments_.push_back(array.memory->offsets_argument());
  }
  for (const Definition::Scalar& scalar : definition_.scalars) {
    std::visit([&](auto value) { arguments_.emplace_back(value); }, scalar.value);
  }
  code.launch(arguments_, stream);
  for (const Definition::Array& array : definition_.arrays) array.memory->note_filled();
  for (const Definition::Array& array : definition_.arrays) {
    if (array.spec.copies_back) copy(array, std::nullopt, false, stream);
  }
}

void RunnerKernel::transfer(std::string_view array, std::optional<std::size_t> partition,
                            bool to_device, StreamRef stream) {
  const char* operation = to_device ? "copy_to" : "copy_back";
  const auto found = std::ranges::find(
      definition_.arrays, array, [](const auto& each) { return std::string_view(each.spec.name); });
  if (found == definition_.arrays.end())
    throw InvalidArgument(operation, ": ", name(), " has no array '", array, "' on the device");
  if (const std::size_t count = runner_->options.elements.size(); partition.value_or(0) >= count) {
    throw InvalidArgument(operation, " ", array, ": there is no partition ", *partition, " among ",
                          count);
  }
  require_device(stream, operation);
  refuse_recording(stream, operation);
  if (partition) partition = found->memory->layout().part_of(*partition);
  if (!to_device && !found->memory->filled(partition)) {
    throw InvalidState("copy_back ", array,
                       ": it has no values on the device yet; run a kernel first");
  }
  copy(*found, partition, to_device, stream);
}

void RunnerKernel::copy(const Definition::Array& array, std::optional<std::size_t> part,
                        bool to_device, StreamRef stream) {
  DeviceArray& memory = *array.memory;
  if (memory.in_place()) return stream.wait();
  const auto move = [&] {
    const std::vector<Piece> pieces = array.host_pieces(to_device, runner_->options.elements);
    to_device ? memory.copy_to(pieces, part, runner_->pool, stream)
              : memory.copy_back(pieces, part, runner_->pool, stream);
  };
  explained(move, to_device ? "copy_to " : "copy_back ", array.spec.name);
}

}  // namespace cistern::detail
