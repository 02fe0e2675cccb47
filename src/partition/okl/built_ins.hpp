#pragma once

#include <optional>
#include <string_view>

#include "partition/okl/syntax.hpp"

// The names that a kernel may use without declaring them. `runtime/names.hpp` defines the
// functions.

namespace cistern::detail::okl {

extern const std::string_view kPredefinedMacros;

bool is_standard_header(std::string_view name);
bool is_built_in_function(std::string_view name);
bool is_built_in_constant(std::string_view name);
std::optional<Type> built_in_type(std::string_view name);

/// A word of C's arithmetic types, such as `unsigned`.
bool is_type_word(std::string_view name);

/// A keyword of C++, or a name that translations use.
bool is_reserved(std::string_view name);

}  // namespace cistern::detail::okl
