#pragma once

#include "partition/okl/syntax.hpp"

// The C++ of expressions and declarations, which is the same for both backends.

namespace cistern::detail::okl {

struct Spelling {
  std::string of(const Expr& expr) const;

  /// In brackets, unless it is plainly one operand.
  std::string operand(const Expr& expr) const;

  /// Such as "const double* x[3]", with `name` for the variable's own.
  std::string declarator(const Variable& variable, const std::string& name) const;

  /// With the initial value.
  std::string of(const Variable& variable) const;

  /// Such as "okl::trips<int>(0, n, 1)".
  std::string trips(const Loop& loop) const;

  /// The declaration of a loop's index, given the name of the number of its trip.
  std::string index(const Loop& loop, const std::string& trip) const;

  /// An `@atomic` update.
  std::string atomic(const Expr& update) const;

  std::string after_exclusive;  ///< Follows each use of an `@exclusive` variable.
};

}  // namespace cistern::detail::okl
