#include "partition/okl/parser.hpp"

#include <algorithm>

#include "partition/okl/built_ins.hpp"
#include "partition/okl/limits.hpp"

// Tokens, names and nodes.

namespace cistern::detail::okl {

const Token& Parser::peek(std::size_t ahead) const {
  return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
}

const Token& Parser::take() {
  if (peek().kind == Token::Kind::End) refuse(peek().place, "the text ends too soon");
  return tokens_[at_++];
}

bool Parser::accept(std::string_view spelling) {
  if (!peek().is(spelling)) return false;
  ++at_;
  return true;
}

void Parser::expect(std::string_view spelling) {
  if (!accept(spelling)) unexpected('\'' + std::string(spelling) + '\'');
}

void Parser::unexpected(std::string_view wanted) const {
  const Token& token = peek();
  if (token.kind == Token::Kind::End) refuse(token.place, "expected ", wanted, " before the end");
  if (token.kind == Token::Kind::Unroll)
    refuse(token.place, "expected ", wanted, ", not a #pragma");
  for (const unsigned char c : token.text) {
    if (c > 127) refuse(token.place, "expected ", wanted, ", not a character outside ASCII");
    if (c < ' ' || c > '~') refuse(token.place, "expected ", wanted, ", not a control character");
  }
  refuse(token.place, "expected ", wanted, ", not '", token.text.substr(0, 60), "'");
}

const Token& Parser::new_name() {
  if (peek().kind != Token::Kind::Name) unexpected("a name");
  if (is_reserved(peek().text))
    refuse(peek().place, "'", peek().text, "' is reserved; use another name");
  return take();
}

const Parser::Symbol* Parser::find(const std::string& name) const {
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
    if (const auto found = scope->find(name); found != scope->end()) return &found->second;
  }
  return nullptr;
}

void Parser::declare(const Token& name, Symbol symbol) {
  const auto [known, is_new] = scopes_.back().try_emplace(name.text, symbol);
  // Functions are overloaded, and the compiler sees whether an alias has changed.
  const Symbol& other = known->second;
  if (is_new || (symbol.variable == nullptr && other.variable == nullptr &&
                 symbol.type.has_value() == other.type.has_value())) {
    return;
  }
  refuse(name.place, "'", name.text, "' is declared twice");
}

void Parser::predeclare(const std::string& name, int rank) {
  Variable& array =
      tree_.variables.emplace_back(Variable{.name = name, .storage = Storage::Constant});
  array.extents.resize(rank);
  scopes_.front()[name] = {&array};
}

Stmt* Parser::make(Stmt::Kind kind, const Place& place) {
  return &tree_.statements.emplace_back(Stmt{kind, place});
}

Expr* Parser::make(Expr::Kind kind, const Place& place, std::string text,
                   std::vector<const Expr*> parts) {
  Expr& made = tree_.expressions.emplace_back(Expr{kind, place, std::move(text), std::move(parts)});
  for (const Expr* part : made.parts) made.height = std::max(made.height, part->height + 1);
  if (made.height > kMostHeight) {
    refuse(place, "this expression chains more than ", kMostHeight, " operators; split it");
  }
  return &made;
}

}  // namespace cistern::detail::okl
