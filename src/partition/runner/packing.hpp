#pragma once

#include <span>

#include "cistern/partition/binding.hpp"

// Between a piece on the host and the device's order, in which a column follows another. They
// throw `InvalidArgument` for a value that the other type cannot hold.

namespace cistern::detail {

/// Calls `use` with a zero of the C++ type of one of the four element types.
template <class Use>
auto with_element_type(DType dtype, Use use) {
  if (dtype == DType::Float32) return use(0.0F);
  if (dtype == DType::Int32) return use(std::int32_t{0});
  return dtype == DType::Int64 ? use(std::int64_t{0}) : use(0.0);
}

void pack(const AnyView& from, DType dtype, std::byte* to);
void unpack(const std::byte* from, DType dtype, const AnyView& to);

}  // namespace cistern::detail
