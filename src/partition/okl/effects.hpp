#pragma once

#include <set>

#include "partition/okl/syntax.hpp"

namespace cistern::detail::okl {

/// So that a message names the same one on every run.
struct ByName {
  bool operator()(const Variable* a, const Variable* b) const {
    return a->name != b->name ? a->name < b->name : std::less()(a, b);
  }
};
using Variables = std::set<Variable*, ByName>;

/// What some code may do. An access through a pointer counts for all that it may point into.
struct Effects {
  /// Whether others can see it: a write to an array of the caller or to `@shared`, or a `printf`.
  bool is_visible() const;

  /// A private variable from outside the code that it writes, or null.
  const Variable* written_outsider() const;

  Variables reads;
  Variables writes;
  Variables named;
  Variables declared;
  bool prints = false;
  bool jumps = false;
  bool atomic = false;
  bool addresses_private = false;  ///< It, or a function that it calls, needs a variable in memory.
  bool parallel = false;           ///< It has a parallel loop, a `MATMUL` or a barrier.
};

/// Follows the pointers of one kernel and of the functions that it calls, and refuses those that it
/// cannot follow.
class Tracer {
 public:
  /// Also sets `Variable::assigned`.
  explicit Tracer(const Tree& tree);

  Effects of(const Body& body);
  Effects of(std::initializer_list<const Expr*> expressions);

 private:
  /// The meaning of an expression. At a `depth` of 0 it lies in one of `storage`; otherwise it is a
  /// pointer or an array from which so many subscripts lead there.
  struct Operand {
    Variables storage;
    int depth = 0;
    const Stmt* record = nullptr;  // If that is a struct.
  };

  const Effects& of_routine(const Routine& routine);
  void walk(const Body& body, Effects& effects);
  void declare(Variable& variable, Effects& effects);
  void point(const Variables& pointers, const Operand& target);

  Operand locate(const Expr& expr, Effects& effects);
  Operand load(const Expr& expr, Effects& effects);
  Operand read(const Operand& operand, Effects& effects);
  Operand follow(const Expr& pointer, Effects& effects);
  Operand locate_name(Variable& variable, Effects& effects);
  Operand locate_unary(const Expr& expr, Effects& effects);
  Operand locate_member(const Expr& expr, Effects& effects);
  Operand call(const Expr& expr, Effects& effects);

  const Tree& tree_;
  std::map<const Variable*, Variables> targets_;               // Of pointers and references.
  std::map<const Routine*, std::optional<Effects>> routines_;  // Nothing while it is being traced.
  bool learned_ = false;
  int depth_ = 0;
};

}  // namespace cistern::detail::okl
