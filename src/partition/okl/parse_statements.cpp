#include <algorithm>

#include "partition/okl/limits.hpp"
#include "partition/okl/parser.hpp"

namespace cistern::detail::okl {

Body Parser::block() {
  const Scope scope(*this);
  const Place& start = peek().place;
  expect("{");
  Body body;
  while (!accept("}")) {
    if (peek().kind == Token::Kind::End) refuse(start, "this '{' has no '}'");
    if (Stmt* next = statement()) body.push_back(next);
  }
  return body;
}

/// What an `if` or a loop governs, with or without braces.
Body Parser::branch() {
  const Scope scope(*this);
  Stmt* only = statement();
  if (only != nullptr && only->kind == Stmt::Kind::Label)
    refuse(only->place, "a label needs braces around it");
  return only == nullptr ? Body() : only->kind == Stmt::Kind::Block ? only->body : Body{only};
}

/// Null for an empty one.
Stmt* Parser::statement() {
  const Token& first = peek();
  const Descent descent(depth_, first.place);
  if (first.kind == Token::Kind::Unroll) {
    take();
    Stmt* next = peek().is("}") ? nullptr : statement();
    if (next != nullptr) next->unroll = first.text;
    return next;
  }
  if (accept(";")) return nullptr;
  if (first.is("{")) {
    Stmt* made = make(Stmt::Kind::Block, first.place);
    made->body = block();
    return made;
  }
  if (Attributes found; first.is("@") || first.is("for"))
    return attributed_statement(attributes(found));
  if (first.is("if") || first.is("while") || first.is("do") || first.is("switch"))
    return control(take());
  if (first.is("break") || first.is("continue") || first.is("return")) return jump(take());
  if (first.is("case") || first.is("default")) {
    if (breakable_.empty() || breakable_.back() != Stmt::Kind::Switch)
      refuse(first.place, "this label is not in a switch");
    Stmt* made = make(Stmt::Kind::Label, first.place);
    if (take().is("case")) made->value = binary(1);
    expect(":");
    return made;
  }
  if (Attributes ignored; accept("typedef")) return alias(type(ignored));
  return simple_statement();
}

/// A declaration or an expression, with its semicolon.
Stmt* Parser::simple_statement() {
  const bool two_names = peek().kind == Token::Kind::Name && peek(1).kind == Token::Kind::Name;
  if (at_type() || (two_names && find(peek().text) == nullptr)) {
    Attributes found;
    const Type base = type(found);
    return declaration(base, found, Context::Local);
  }
  Stmt* made = make(Stmt::Kind::Evaluate, peek().place);
  made->value = expression();
  expect(";");
  return made;
}

Stmt* Parser::attributed_statement(Attributes found) {
  if (found.size() == 1) {
    const Attribute& only = found[0];
    if (only.name == "atomic") return atomic(only.place);
    if (only.name == "barrier" || only.name == "multiply") {
      if (!in_kernel_) refuse(only.place, "a helper function cannot hold a barrier or a MATMUL");
      if (only.name == "multiply") return multiply(only.place);
      expect(";");
      return make(Stmt::Kind::Barrier, only.place);
    }
  }
  if (peek().is("for")) return for_loop(std::move(found));
  const Type base = type(found);
  return declaration(base, found, Context::Local);
}

Stmt* Parser::control(const Token& word) {
  using enum Stmt::Kind;
  Stmt* made = make(word.is("if")      ? If
                    : word.is("do")    ? Do
                    : word.is("while") ? For
                                       : Switch,
                    word.place);
  if (made->kind == Do) {
    made->body = loop_body(Do);
    expect("while");
  }
  expect("(");
  made->value = expression();
  expect(")");
  if (made->kind == Do) {
    expect(";");
  } else if (made->kind == If) {
    made->body = branch();
    if (accept("else")) made->otherwise = branch();
  } else {
    made->body = loop_body(made->kind);
  }
  return made;
}

Stmt* Parser::jump(const Token& word) {
  Stmt* made = make(Stmt::Kind::Jump, word.place);
  made->text = word.text;
  if (word.is("return")) {
    if (in_kernel_) refuse(word.place, "a kernel cannot return early; use continue or if");
    if (!peek().is(";")) made->value = initializer();
  } else if (std::ranges::all_of(breakable_, [&](Stmt::Kind kind) {
               return kind == Stmt::Kind::Switch && word.is("continue");
             })) {
    refuse(word.place, "this ", word.text, " is not in a loop");
  } else if (word.is("break") && breakable_.back() == Stmt::Kind::Parallel) {
    refuse(word.place, "an @outer or @inner loop has no order, so it cannot break; use continue");
  }
  expect(";");
  return made;
}

Stmt* Parser::atomic(const Place& place) {
  const Body body = branch();
  if (body.size() == 1 && body[0]->kind == Stmt::Kind::Evaluate) {
    const Expr& update = body[0]->value->ungrouped();
    const bool steps = (update.kind == Expr::Kind::Prefix || update.kind == Expr::Kind::Postfix) &&
                       (update.text == "++" || update.text == "--");
    if (steps || (update.kind == Expr::Kind::Assign && update.text != "=")) {
      Stmt* made = make(Stmt::Kind::Atomic, place);
      made->value = !steps ? &update
                           : make(Expr::Kind::Assign, place, update.text == "++" ? "+=" : "-=",
                                  {update.parts[0], make(Expr::Kind::Literal, place, "1")});
      return made;
    }
  }
  refuse(place, "@atomic takes one update, such as 'x += y;' or '++x;'");
}

/// What the runner's `MATMUL_` macros give: `@multiply(adds, matrix, in, out, elements)`.
Stmt* Parser::multiply(const Place& place) {
  Stmt* made = make(Stmt::Kind::Multiply, place);
  expect("(");
  made->adds = take().is("true");
  std::vector<const Expr*> parts;
  while (accept(",")) parts.push_back(assignment());
  expect(")");
  accept(";");
  if (parts.size() != 4 || parts[0]->kind != Expr::Kind::Name)
    refuse(place, "@multiply is for the runner's MATMUL macros");
  made->value = make(Expr::Kind::List, place, "", std::move(parts));
  return made;
}

}  // namespace cistern::detail::okl
