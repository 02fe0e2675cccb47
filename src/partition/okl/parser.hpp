#pragma once

#include <span>

#include "partition/okl/syntax.hpp"

namespace cistern::detail::okl {

/// Reads the part of C that OKL kernels use, and resolves its names. Its parts are in the files
/// `parse_*.cpp`.
class Parser {
 public:
  /// `tokens` has an `End`.
  Parser(std::span<const Token> tokens, Tree& tree) : tokens_(tokens), tree_(tree) {}

  /// Makes a constant array known that the text does not declare.
  void predeclare(const std::string& name, int rank);

  /// Skips the bodies of all kernels but `entry`.
  void file(std::string_view entry);

  const Expr* whole_expression();

 private:
  struct Symbol {
    Variable* variable = nullptr;
    std::optional<Type> type;  // If neither, it is a function.
  };

  struct Attribute {
    std::string name;
    Place place;
    const Expr* value = nullptr;
    std::vector<Attribute> parts;  // Of a tile.
  };
  using Attributes = std::vector<Attribute>;

  enum class Context : std::uint8_t { File, Member, Parameter, Local };

  /// Opens a scope while it lives.
  class Scope;

  // parser.cpp
  const Token& peek(std::size_t ahead = 0) const;
  const Token& take();
  bool accept(std::string_view spelling);
  void expect(std::string_view spelling);
  [[noreturn]] void unexpected(std::string_view wanted) const;
  const Token& new_name();
  const Symbol* find(const std::string& name) const;
  void declare(const Token& name, Symbol symbol);
  Stmt* make(Stmt::Kind kind, const Place& place);
  Expr* make(Expr::Kind kind, const Place& place, std::string text,
             std::vector<const Expr*> parts = {});

  // parse_expressions.cpp
  const Expr* expression();
  const Expr* assignment();
  const Expr* binary(int least_precedence);
  const Expr* unary();
  const Expr* postfix(const Expr* base);
  const Expr* primary();
  const Expr* named();
  const Expr* initializer();
  Expr* cast_to_type();

  // parse_declarations.cpp
  bool at_type(std::size_t ahead = 0) const;
  Type type(Attributes& found);
  Attributes& attributes(Attributes& found);
  Attribute attribute();
  Variable* declarator(const Type& type, Attributes found, Context context);
  void apply(const Attribute& attribute, Variable& variable, Context context);
  Stmt* declaration(const Type& type, const Attributes& found, Context context);
  Stmt* alias(const Type& type);

  // parse_file.cpp
  void kernel(std::string_view entry);
  Routine routine(const Type& result, bool is_kernel);
  bool definition();
  void record(const Token* tag, bool named_after);
  void enumeration();

  // parse_statements.cpp
  Body block();
  Body branch();
  Stmt* statement();
  Stmt* simple_statement();
  Stmt* attributed_statement(Attributes found);
  Stmt* control(const Token& word);
  Stmt* jump(const Token& word);
  Stmt* atomic(const Place& place);
  Stmt* multiply(const Place& place);

  // parse_loops.cpp
  Stmt* for_loop(Attributes found);
  Body loop_body(Stmt::Kind kind);
  void make_parallel(Stmt& made);
  void split_into_tiles(Stmt& tiles, const Attribute& tile);
  static void take_role(Loop& loop, const Attribute& role);

  const std::span<const Token> tokens_;
  Tree& tree_;
  std::size_t at_ = 0;
  int depth_ = 0;
  bool in_kernel_ = false;
  std::vector<std::map<std::string, Symbol>> scopes_ = {{}};
  std::vector<Stmt::Kind> breakable_;  // The loops and switches around, innermost last.
};

class Parser::Scope {
 public:
  explicit Scope(Parser& parser) : parser_(parser) { parser.scopes_.emplace_back(); }
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() { parser_.scopes_.pop_back(); }

 private:
  Parser& parser_;
};

}  // namespace cistern::detail::okl
