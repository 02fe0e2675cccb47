#pragma once

#include <string>

namespace cistern::os {

/// The processor's product name, or "CPU" where the system gives none.
std::string cpu_model();

}  // namespace cistern::os
