#include "arrays/exports.hpp"

#include <mutex>

namespace cistern::python {
namespace {

/// By the start of their allocations, and then from the oldest to the latest.
struct Exports {
  std::mutex mutex;
  Exported::Registry arrays;
};

Exports& exports() {
  static auto* const all = new Exports;
  return *all;
}

}  // namespace

Exported::Exported(const Array& array) : array_(array) {
  if (!array.holder || !array.location().reachable_from(Device::cpu())) return;
  const std::lock_guard lock(exports().mutex);
  entry_ = exports().arrays.emplace(static_cast<const std::byte*>(array.holder.data()), &array_);
}

Exported::~Exported() {
  if (!entry_) return;
  const std::lock_guard lock(exports().mutex);
  exports().arrays.erase(*entry_);
}

std::optional<Array> Exported::find(std::span<const std::byte> bytes) {
  const std::lock_guard lock(exports().mutex);
  const auto after = exports().arrays.upper_bound(bytes.data());
  if (bytes.empty() || after == exports().arrays.begin()) return std::nullopt;
  const auto& [start, array] = *std::prev(after);
  if (std::less()(start + array->holder.size_bytes(), bytes.data() + bytes.size()))
    return std::nullopt;
  const Buffer<std::byte> whole(array->holder, array->holder.size_bytes());
  return array->part({whole.view(), DType::UInt8});
}

}  // namespace cistern::python
