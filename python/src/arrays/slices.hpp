#pragma once

#include "arrays/array.hpp"

// Other views of an array's memory. None moves an element.

namespace cistern::python {

/// `index` is an integer, a slice with a positive step, an ellipsis, or a tuple of those.
Array slice_array(const Array& array, nb::handle index);

/// One of the `extents` may be -1, for whatever fits.
Array reshape_array(const Array& array, nb::handle extents);

/// A list of elements of `type` over the bytes of a dense array.
Array reinterpret_array(const Array& array, const ElementType& type);

/// One field of each record.
Array field_of(const Array& array, std::string_view name);

}  // namespace cistern::python
