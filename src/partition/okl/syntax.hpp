#pragma once

#include <deque>
#include <map>
#include <optional>

#include "partition/okl/token.hpp"

// A kernel as the parser has read it, with room for what later passes find out.

namespace cistern::detail::okl {

struct Stmt;
struct Variable;

/// What comes before a declarator.
struct Type {
  std::string text;  ///< Without `const`.
  bool is_const = false;
  int bits = 0;  ///< Of an integer, or else 0.
  bool is_unsigned = false;
  const Stmt* record = nullptr;  ///< Of a struct that the text defines.
};

struct Expr {
  enum class Kind : std::uint8_t {
    Literal,
    Name,
    Group,  ///< In brackets.
    Prefix,
    Postfix,
    Binary,
    Assign,
    Choice,
    Call,
    Index,
    Member,  ///< `text` includes the `.` or `->`.
    Cast,    ///< `text` is the type.
    Size,    ///< `sizeof` its part, or else the type in `text`.
    List,    ///< In braces.
  };

  const Expr& operator[](std::size_t part) const { return *parts[part]; }
  const Expr& ungrouped() const { return kind == Kind::Group ? parts[0]->ungrouped() : *this; }

  Kind kind = Kind::Literal;
  Place place;
  std::string text;
  std::vector<const Expr*> parts;
  Variable* variable = nullptr;
  Type type;  ///< Of a cast.
  int height = 1;
};

enum class Storage : std::uint8_t {
  Constant,  ///< Outside any function.
  Private,
  Exclusive,
  Shared,
  Global,  ///< The memory behind a parameter.
};

struct Variable {
  std::string name;
  Place place;
  Type type;
  Storage storage = Storage::Private;
  bool pointer = false;
  bool fixed_pointer = false;  ///< `* const`
  bool reference = false;
  bool restricted = false;
  std::vector<const Expr*> extents;  ///< Null for `[]`.
  const Expr* initial = nullptr;

  int parameter = -1;          ///< Its place among a kernel's.
  Variable* memory = nullptr;  ///< Behind a parameter that is a pointer, an array or a reference.
  bool assigned = false;       ///< After its declaration. Until it is traced, unless it is const.
};

/// A loop whose iterations are independent.
struct Loop {
  /// How an inner loop's iterations fall to a team's threads.
  enum class Mapping : std::uint8_t {
    Whole,   ///< Each thread that comes to it runs all of them.
    Spread,  ///< Over the team, `width` threads to each.
    Nested,  ///< Over the `outer_width` threads of the iteration around it, `width` to each.
    Lane,    ///< One to each place along `axis`.
  };

  bool outer = false;
  int axis = -1;
  Variable* index = nullptr;
  const Expr* first = nullptr;
  const Expr* limit = nullptr;
  const Expr* step = nullptr;  ///< Positive, also if it counts down.
  bool down = false;
  bool inclusive = false;
  const Expr* most = nullptr;  ///< The trips of a whole tile.
  bool tiles = false;          ///< It runs over tiles.

  const Expr* guard = nullptr;  ///< A limit that the body had, in an `if` around all of it.
  bool guard_inclusive = false;
  Mapping mapping = Mapping::Whole;
  unsigned outer_width = 1;
  unsigned width = 1;
  std::vector<int> idle_axes;  ///< Of a nest's first loop: those along which only lane 0 runs it.
};

using Body = std::vector<Stmt*>;

struct Stmt {
  enum class Kind : std::uint8_t {
    Block,
    Declare,
    Alias,   ///< `text` is its C++.
    Record,  ///< The struct `text`, of `variables`.
    Evaluate,
    Atomic,
    If,
    For,  ///< Also `while`.
    Do,
    Switch,
    Label,  ///< `case value`, or `default`.
    Jump,   ///< `text` is `break`, `continue` or `return`.
    Parallel,
    Multiply,  ///< `value` lists the matrix, what it reads, what it writes, and the elements.
    Barrier,
  };

  bool is_loop(bool outer) const { return kind == Kind::Parallel && loop.outer == outer; }

  Kind kind = Kind::Block;
  Place place;
  std::string text;
  std::vector<Variable*> variables;
  const Expr* value = nullptr;  ///< Or the condition.
  const Expr* step = nullptr;
  Body start;  ///< What a `for` begins with.
  Body body;
  Body otherwise;
  Loop loop;
  std::optional<std::string> unroll;
  bool adds = false;  ///< `Multiply`

  bool sync_before = false;
  bool sync_in_header = false;  ///< Before each test and step of a loop.
  bool leader_only = false;
};

struct Routine {
  std::string name;
  Place place;
  Type result;
  std::vector<Variable*> parameters;
  std::optional<Body> body;
};

/// Owns the nodes, which stay where they are.
struct Tree {
  std::deque<Expr> expressions;
  std::deque<Stmt> statements;
  std::deque<Variable> variables;

  Body declarations;  ///< Those outside any function.
  std::deque<Routine> helpers;
  std::optional<Routine> kernel;
  std::size_t helpers_before_kernel = 0;
  std::vector<std::string> kernel_names;
};

}  // namespace cistern::detail::okl
