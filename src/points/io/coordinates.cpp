#include "points/io/coordinates.hpp"

#include "points/io/scalars.hpp"

namespace cistern::io {
namespace {

template <class Stored, class Real>
void gather(Strided from, std::size_t count, Real* to) {
  for (std::size_t i = 0; i < count; ++i) {
    to[3 * i] = static_cast<Real>(load<Stored>(from.data + i * from.stride_bytes, from.order));
  }
}

}  // namespace

void Coordinates::set_axis(std::size_t axis, const Strided& from) const {
  if (dtype_ == DType::Float32) return gather<float>(from, size_, values<float>() + axis);
  with_type(from.dtype,
            [&]<class Stored>(Stored) { gather<Stored>(from, size_, values<double>() + axis); });
}

}  // namespace cistern::io
