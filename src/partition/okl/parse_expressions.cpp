#include <algorithm>
#include <array>

#include "partition/okl/built_ins.hpp"
#include "partition/okl/limits.hpp"
#include "partition/okl/parser.hpp"

namespace cistern::detail::okl {
namespace {

bool is_mark_of(const Token& token, std::string_view marks) {
  return token.kind == Token::Kind::Mark &&
         marks.find(' ' + token.text + ' ') != std::string_view::npos;
}

/// From 1 for the loosest, or 0 for what is no binary operator.
int precedence_of(const Token& token) {
  constexpr auto kLevels =
      std::to_array<std::string_view>({" || ", " && ", " | ", " ^ ", " & ",
                                       " == != ", " < > <= >= ", " << >> ", " + - ", " * / % "});
  const auto* level =
      std::ranges::find_if(kLevels, [&](auto marks) { return is_mark_of(token, marks); });
  return level != kLevels.end() ? static_cast<int>(level - kLevels.begin()) + 1 : 0;
}

}  // namespace

const Expr* Parser::whole_expression() {
  const Expr* whole = expression();
  if (peek().kind != Token::Kind::End) unexpected("an operator");
  return whole;
}

const Expr* Parser::expression() {
  const Expr* left = assignment();
  while (accept(",")) left = make(Expr::Kind::Binary, left->place, ",", {left, assignment()});
  return left;
}

const Expr* Parser::assignment() {
  const Descent descent(depth_, peek().place);
  const Expr* left = binary(1);
  if (accept("?")) {
    const Expr* chosen = expression();
    expect(":");
    return make(Expr::Kind::Choice, left->place, "", {left, chosen, assignment()});
  }
  if (!is_mark_of(peek(), " = += -= *= /= %= &= |= ^= <<= >>= ")) return left;
  const Token& mark = take();
  return make(Expr::Kind::Assign, left->place, mark.text, {left, initializer()});
}

const Expr* Parser::binary(int least_precedence) {
  const Expr* left = unary();
  for (int precedence = 0; (precedence = precedence_of(peek())) >= least_precedence;) {
    const Token& mark = take();
    left = make(Expr::Kind::Binary, left->place, mark.text, {left, binary(precedence + 1)});
  }
  return left;
}

/// A cast with no operand yet.
Expr* Parser::cast_to_type() {
  Expr* cast = make(Expr::Kind::Cast, peek().place, "");
  Attributes ignored;
  cast->type = type(ignored);
  cast->text = (cast->type.is_const ? "const " : "") + cast->type.text;
  if (accept("*")) {
    cast->text += '*';
    cast->type.bits = 0;
    accept("const");
  }
  return cast;
}

const Expr* Parser::unary() {
  const Token& first = peek();
  const bool sized = first.is("sizeof");
  if (!sized && !first.is("(") && !is_mark_of(first, " + - ! ~ * & ++ -- "))
    return postfix(primary());
  const Descent descent(depth_, first.place);
  if (sized) take();
  if (peek().is("(") && at_type(1) && !peek(2).is("(")) {
    take();
    const Expr* cast = cast_to_type();
    expect(")");
    if (sized) return make(Expr::Kind::Size, first.place, cast->text);
    Expr* whole = make(Expr::Kind::Cast, first.place, cast->text, {unary()});
    whole->type = cast->type;
    return whole;
  }
  if (sized) return make(Expr::Kind::Size, first.place, "", {unary()});
  if (first.is("(")) return postfix(primary());
  take();
  return make(Expr::Kind::Prefix, first.place, first.text, {unary()});
}

const Expr* Parser::postfix(const Expr* base) {
  while (true) {
    if (accept("[")) {
      base = make(Expr::Kind::Index, base->place, "", {base, expression()});
      expect("]");
    } else if (is_mark_of(peek(), " . -> ")) {
      const Token& mark = take();
      base = make(Expr::Kind::Member, base->place, mark.text + new_name().text, {base});
    } else if (is_mark_of(peek(), " ++ -- ")) {
      base = make(Expr::Kind::Postfix, base->place, take().text, {base});
    } else {
      return base;
    }
  }
}

const Expr* Parser::primary() {
  const Token& token = peek();
  if (token.kind == Token::Kind::Number || token.kind == Token::Kind::Quoted ||
      is_built_in_constant(token.text)) {
    std::string text = take().text;
    while (text.back() == '"' && peek().kind == Token::Kind::Quoted) text += ' ' + take().text;
    return make(Expr::Kind::Literal, token.place, text);
  }
  if (accept("(")) {
    const Expr* group = make(Expr::Kind::Group, token.place, "", {expression()});
    expect(")");
    return group;
  }
  if (const bool angled = accept("static_cast"); angled || at_type()) {
    if (angled) expect("<");
    const Expr* cast = cast_to_type();
    if (angled) expect(">");
    if (!peek().is("(")) unexpected("'('");
    Expr* whole = make(Expr::Kind::Cast, token.place, cast->text, {primary()});
    whole->type = cast->type;
    return make(Expr::Kind::Group, token.place, "", {whole});
  }
  return named();
}

const Expr* Parser::named() {
  if (peek().is("std") && peek(1).is("::")) at_ += 2;
  if (peek().kind != Token::Kind::Name) unexpected("a value");
  const Token& name = take();
  const Symbol* symbol = find(name.text);
  if (symbol != nullptr && symbol->variable != nullptr) {
    Expr* use = make(Expr::Kind::Name, name.place, name.text);
    use->variable = symbol->variable;
    return use;
  }
  if (is_reserved(name.text)) refuse(name.place, "'", name.text, "' is not supported in OKL here");
  if (symbol == nullptr && !is_built_in_function(name.text)) {
    refuse(name.place, "'", name.text, "' is not declared; declare it, or give it as a define");
  }
  expect("(");
  std::vector<const Expr*> arguments;
  while (!accept(")")) {
    if (!arguments.empty()) expect(",");
    arguments.push_back(assignment());
  }
  return make(Expr::Kind::Call, name.place, name.text, std::move(arguments));
}

const Expr* Parser::initializer() {
  const Place& place = peek().place;
  if (!accept("{")) return assignment();
  const Descent descent(depth_, place);
  std::vector<const Expr*> values;
  while (!accept("}")) {
    values.push_back(initializer());
    if (!peek().is("}")) expect(",");
  }
  return make(Expr::Kind::List, place, "", std::move(values));
}

}  // namespace cistern::detail::okl
