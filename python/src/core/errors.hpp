#pragma once

#include "bindings.hpp"

namespace cistern::python {

/// Raises the class of that name in `cistern._errors`.
[[noreturn]] void raise_error(const char* name, const std::string& message);

}  // namespace cistern::python
