#pragma once

#include <cstddef>
#include <cuda/std/mdspan>

#include "cistern/interop/mdspan.hpp"

namespace cistern {

/// What `to_cuda_mdspan` gives: dynamic extents and any strides, for the host or a kernel.
template <class T, std::size_t Rank>
using CudaMdspan =
    ::cuda::std::mdspan<T, ::cuda::std::dextents<std::size_t, Rank>, ::cuda::std::layout_stride>;

/// Borrows the elements of a `View`, `StridedView` or `Buffer`. See `as_mdspan`.
template <std::size_t Rank, detail::Lasting Source>
CudaMdspan<detail::ElementOf<Source>, Rank> to_cuda_mdspan(Source&& source) {
  return as_mdspan<CudaMdspan<detail::ElementOf<Source>, Rank>>(source);
}

}  // namespace cistern
