#pragma once

#include "cistern/jit/kernel_source.hpp"
#include "partition/okl/token.hpp"

namespace cistern::detail::okl {

/// The tokens of `prelude` and then of `source`, with macros expanded and an `End` after them.
/// The macros of `prelude` cannot be changed.
Tokens preprocess(const KernelSource& source, std::string_view prelude);

}  // namespace cistern::detail::okl
