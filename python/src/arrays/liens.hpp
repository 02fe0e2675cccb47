#pragma once

#include <vector>

#include "arrays/array.hpp"

// Other libraries' arrays that queued work uses. Each call that is given such an array makes a new
// `History` of it, so this is also where a call learns of the work before it. The GIL guards it.

namespace cistern::python {

/// Keeps the borrowed memory of `use` alive until `end` is done.
void add_lien(const Use& use, const Mark& end);

/// Adds, for each stream, the end of the latest work that `use` must come after.
void find_conflicts(const Use& use, std::vector<Mark>& marks);

/// Lets go of the arrays whose work has run.
void release_finished_arrays();

/// Blocking, and answers Ctrl-C. Lets go of them all, and tells whether there were any.
bool release_all_arrays();

}  // namespace cistern::python
