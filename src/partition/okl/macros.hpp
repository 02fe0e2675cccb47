#pragma once

#include <map>
#include <optional>
#include <span>

#include "partition/okl/token.hpp"

namespace cistern::detail::okl {

/// The macros that are defined, and their expansion by C's rules.
class Macros {
 public:
  /// `line` is what follows `#define`.
  void define(std::span<const Token> line, const Place& place);
  void undefine(const Token& name);
  bool defined(const std::string& name) const { return macros_.contains(name); }

  /// From now on, `name` may not be given another meaning.
  void fix(const std::string& name) { macros_.at(name).fixed = true; }

  Tokens expand(std::span<const Token> tokens);

 private:
  struct Macro {
    std::optional<std::vector<std::string>> parameters;
    Tokens body;
    bool fixed = false;
    bool expanding = false;
  };

  /// The tokens that are yet to be read, last first. An `End` marks that of a macro's expansion.
  using Pending = Tokens;

  std::optional<Token> next(Pending& pending);
  std::optional<std::vector<Tokens>> read_arguments(const Token& name, const Macro& macro,
                                                    Pending& pending);
  Tokens substitute(const Token& name, const Macro& macro, const std::vector<Tokens>& arguments);
  void spend(std::size_t tokens, const Place& place);

  std::map<std::string, Macro> macros_;
  std::size_t spent_ = 0;
  int depth_ = 0;
};

}  // namespace cistern::detail::okl
