#pragma once

#include <cmath>

#include "cistern/core/error.hpp"

namespace cistern::cli {

/// The command line is wrong, whatever the files hold and the machine has.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// The command has run, and has found the machine at fault.
class Unhealthy : public Error {
 public:
  using Error::Error;
};

/// The result of `check`, which judges arguments: what it finds invalid is a `UsageError`.
template <class Check>
auto check_usage(Check check) {
  try {
    return check();
  } catch (const InvalidArgument& error) {
    throw UsageError(error.what());
  }
}

/// For a rate or a time.
inline void require_amount(const char* option, double value) {
  if (!std::isfinite(value) || value < 0) {
    throw UsageError(option, " is ", value, "; it must be finite and not negative");
  }
}

}  // namespace cistern::cli
