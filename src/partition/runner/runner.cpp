#include "cistern/partition/runner.hpp"

#include <algorithm>

#include "partition/runner/runner_kernel.hpp"

// The public faces of `RunnerState` and `RunnerKernel`.

namespace cistern {
namespace {

using detail::DeviceArray;

constexpr std::size_t kMostPartitions = 1 << 24;
constexpr std::size_t kMostElements = INT32_MAX;

RunnerOptions checked(RunnerOptions options) {
  if (options.elements.empty() || options.elements.size() > kMostPartitions) {
    throw InvalidArgument("runner: elements lists ", options.elements.size(),
                          " partitions; list 1 to ", kMostPartitions);
  }
  if (const std::size_t most = std::ranges::max(options.elements); most > kMostElements) {
    throw InvalidArgument("runner: a partition has at most ", kMostElements, " elements, not ",
                          most);
  }
  if (options.real_type != DType::Float32 && options.real_type != DType::Float64) {
    throw InvalidArgument("runner: real_type is float32 or float64, not ", name(options.real_type));
  }
  if (options.int_type != DType::Int32 && options.int_type != DType::Int64) {
    throw InvalidArgument("runner: int_type is int32 or int64, not ", name(options.int_type));
  }
  return options;
}

DeviceArray& array_of(const detail::RunnerState& runner, std::string_view array,
                      const char* operation) {
  const auto found = runner.arrays.find(array);
  if (found == runner.arrays.end())
    throw InvalidArgument(operation, ": the runner has no array '", array, "'");
  return *found->second;
}

}  // namespace

detail::RunnerState::RunnerState(const Pool& source, RunnerOptions settings)
    : options(checked(std::move(settings))),
      pool(source.share()),
      modules(pool.device(), options.cache) {
  if (!device().is_cpu()) setup.emplace(device());
  const std::vector<std::int64_t> counts(options.elements.begin(), options.elements.end());
  elements = upload_integers(counts, options.int_type, pool, setup_stream());
}

Runner::Runner(const Pool& pool, RunnerOptions options)
    : state_(std::make_shared<detail::RunnerState>(pool, std::move(options))) {}

detail::RunnerState& Runner::state() const {
  if (!state_) throw InvalidState("runner: it has been moved from; use the new owner");
  return *state_;
}

PartitionedKernel Runner::define(std::string name, const std::vector<Param>& parameters) {
  state();
  std::vector<detail::ParamSpec> specs(parameters.size());
  std::ranges::transform(parameters, specs.begin(), &Param::spec_);
  return PartitionedKernel(std::make_shared<detail::RunnerKernel>(state_, std::move(name), specs));
}

void Runner::replace(std::string_view array, const detail::Binding& binding) {
  DeviceArray& known = array_of(state(), array, "rebind");
  const auto move = [&] {
    if (!known.in_place())
      throw InvalidArgument("it is in the runner's own memory; bind a view to it from the start");
    const std::vector<detail::Piece> pieces = binding.pieces();
    detail::Layout layout = measure(pieces, binding.per_partition, known.layout().kind, elements());
    if (!DeviceArray::usable_in_place(pieces, device())) {
      throw InvalidArgument("it needs views that ", device(),
                            " can reach, with each element's values consecutive");
    }
    DeviceArray next(std::move(layout), pieces);
    if (next.layout() != known.layout()) {
      throw InvalidArgument("it needs ", known.layout().text(), " at the same offsets, not ",
                            next.layout().text());
    }
    known.move_to(std::move(next));
  };
  detail::explained(move, "rebind ", array);
  ++state_->rebindings;
}

View<std::byte> Runner::bytes(std::string_view array, std::size_t partition, DType dtype,
                              bool writable) const {
  DeviceArray& known = array_of(state(), array, "view");
  if (partition >= elements().size()) {
    throw InvalidArgument("view ", array, ": there is no partition ", partition, " among ",
                          elements().size());
  }
  if (dtype != known.layout().dtype)
    throw InvalidArgument("view ", array, ": it holds ", name(known.layout().dtype), ", not ",
                          name(dtype));
  if (writable && !known.writable())
    throw InvalidArgument("view ", array, ": it is read-only; ask for a const type");
  if (writable) known.note_filled(known.layout().part_of(partition));
  return known.part(known.layout().part_of(partition));
}

std::span<const std::int64_t> Runner::offsets(std::string_view array) const {
  return array_of(state(), array, "offsets").offsets();
}

std::span<const std::size_t> Runner::elements() const { return state().options.elements; }

Device Runner::device() const { return state().device(); }

ModuleCache& Runner::modules() const { return state().modules; }

const std::string& PartitionedKernel::name() const { return state_->name(); }

std::string PartitionedKernel::signature() const { return state_->signature().text(",\n"); }

std::string PartitionedKernel::preamble() const { return state_->signature().preamble(); }

PartitionedKernel& PartitionedKernel::build(const KernelSource& source) {
  state_->build(source);
  return *this;
}

std::string PartitionedKernel::source() const {
  return state_->program("source of").translation().readable();
}

void PartitionedKernel::assign(std::string_view scalar, detail::ScalarValue value) {
  state_->set(scalar, value);
}

void PartitionedKernel::run(StreamRef stream) { state_->run(stream); }

void PartitionedKernel::transfer(std::string_view array, std::optional<std::size_t> partition,
                                 bool to_device, StreamRef stream) {
  state_->transfer(array, partition, to_device, stream);
}

}  // namespace cistern
