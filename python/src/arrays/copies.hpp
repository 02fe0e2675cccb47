#pragma once

#include "arrays/array.hpp"
#include "cistern/memory/pool.hpp"

namespace cistern::python {

/// As `cistern::copy`, for run-time types. It needs no GIL.
void copy_elements(const Array& from, const Array& to, StreamRef stream);

/// The device whose stream can copy between the two.
Device copier_of(const Location& from, const Location& to);

/// A dense copy in `pool`.
Array copy_to(const Array& array, Pool pool, nb::handle stream);

/// Blocking. A copy that NumPy owns.
NumpyArray download_array(const Array& array, nb::handle stream);

/// Uninitialised elements: for anyone at once if `stream` is `None`, and else for work on it.
Array allocate_array(Pool& pool, const ElementType& type, const Shape& shape, nb::handle stream);

}  // namespace cistern::python
