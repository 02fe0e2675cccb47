#include "points/io/coordinates.hpp"

#include <algorithm>

#include "points/io/scalars.hpp"

namespace cistern::io {
namespace {

DType common_dtype(const Table& table) {
  const bool wide = std::ranges::any_of(table.columns, [](const Column& column) {
    return column.axis && column.dtype != DType::Float32;
  });
  return wide ? DType::Float64 : DType::Float32;
}

template <class Stored, class Real>
void gather(Strided from, Real* to) {
  for (std::size_t i = 0; i < from.count; ++i) {
    to[3 * i] = static_cast<Real>(load<Stored>(from.data + i * from.stride_bytes, from.order));
  }
}

}  // namespace

Coordinates::Coordinates(const Table& table, Location location)
    : dtype_(common_dtype(table)),
      bytes_(location, detail::checked_bytes(table.rows, 3 * size_bytes(dtype_))) {}

void Coordinates::set(std::size_t first_point, std::size_t axis, const Strided& from) {
  const std::size_t first = 3 * first_point + axis;
  if (dtype_ == DType::Float32) return gather<float>(from, values<float>() + first);
  with_type(from.dtype,
            [&]<class Stored>(Stored) { gather<Stored>(from, values<double>() + first); });
}

}  // namespace cistern::io
