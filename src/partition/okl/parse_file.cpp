#include <algorithm>

#include "partition/okl/parser.hpp"

// What stands outside any function.

namespace cistern::detail::okl {

void Parser::file(std::string_view entry) {
  while (peek().kind != Token::Kind::End) {
    if (accept(";") || definition()) continue;
    if (peek().is("extern") && peek(1).is("\"C\"")) at_ += 2;
    if (peek().is("@") && peek(1).is("kernel")) {
      at_ += 2;
      kernel(entry);
      continue;
    }
    const bool aliases = accept("typedef");
    Attributes found;
    const Type base = type(found);
    if (aliases) {
      tree_.declarations.push_back(alias(base));
    } else if (peek(1).is("(")) {
      std::erase_if(found, [](const Attribute& each) { return each.name == "static"; });
      if (!found.empty()) refuse(found[0].place, "@", found[0].name, " does not belong here");
      declare(peek(), {});
      tree_.helpers.push_back(routine(base, false));
    } else if (peek(2).is("(") && (peek().is("*") || peek().is("&"))) {
      refuse(peek().place, "a function cannot return a pointer or a reference; return an index");
    } else {
      tree_.declarations.push_back(declaration(base, found, Context::File));
    }
  }
}

void Parser::kernel(std::string_view entry) {
  if (!accept("void")) refuse(peek().place, "a @kernel returns void");
  const Token& name = peek();
  std::size_t end = 0;
  while (!peek(end).is("{") && !peek(end).is(";") && peek(end).kind != Token::Kind::End) ++end;
  if (peek(end).is(";")) {
    at_ += end;  // Only declared.
    return;
  }
  if (std::ranges::count(tree_.kernel_names, name.text) != 0) {
    refuse(name.place, "there are two kernels named '", name.text, "'");
  }
  tree_.kernel_names.push_back(name.text);
  if (name.text == entry) {
    in_kernel_ = true;
    tree_.helpers_before_kernel = tree_.helpers.size();
    tree_.kernel = routine({"void"}, true);
    in_kernel_ = false;
    return;
  }
  // It may need defines that this one does not.
  new_name();
  at_ += end - 1;
  for (int depth = 0; (depth += peek().is("{") ? 1 : peek().is("}") ? -1 : 0) > 0; ++at_) {
    if (peek().kind == Token::Kind::End)
      refuse(name.place, "the kernel '", name.text, "' has no last '}'");
  }
  expect("}");
}

Routine Parser::routine(const Type& result, bool is_kernel) {
  const Token& name = new_name();
  Routine made = {name.text, name.place, result};
  const Scope scope(*this);
  expect("(");
  if (peek().is("void") && peek(1).is(")")) take();
  while (!accept(")")) {
    if (!made.parameters.empty()) expect(",");
    Attributes found;
    const Type base = type(found);
    Variable* parameter = declarator(base, found, Context::Parameter);
    if (is_kernel) {
      // OCCA passes a scalar that way.
      if (parameter->reference && base.is_const)
        parameter->reference = false, parameter->memory = nullptr;
      if (parameter->reference || !parameter->extents.empty() || parameter->name.empty()) {
        refuse(parameter->place, "a kernel's parameter is a named value or pointer");
      }
      parameter->parameter = static_cast<int>(made.parameters.size());
    }
    made.parameters.push_back(parameter);
  }
  if (is_kernel || !accept(";")) made.body = block();
  return made;
}

/// Reads a struct or an enum, if one is defined here.
bool Parser::definition() {
  const std::size_t word = peek().is("typedef") ? 1 : 0;
  const bool is_struct = peek(word).is("struct");
  if ((!is_struct && !peek(word).is("enum")) ||
      (!peek(word + 1).is("{") && !peek(word + 2).is("{")))
    return false;
  at_ += word + 1;
  const Token* tag = peek().is("{") ? nullptr : &new_name();
  expect("{");
  if (is_struct) {
    record(tag, word == 1);
    return true;
  }
  enumeration();
  const Type integer = {.text = "int", .bits = 32};
  if (tag != nullptr) declare(*tag, {.type = integer});
  if (word == 1) tree_.declarations.push_back(alias(integer));
  return true;
}

void Parser::record(const Token* tag, bool named_after) {
  Stmt* made = make(Stmt::Kind::Record, peek().place);
  while (!accept("}")) {
    Attributes found;
    const Type base = type(found);
    std::ranges::copy(declaration(base, found, Context::Member)->variables,
                      std::back_inserter(made->variables));
  }
  tree_.declarations.push_back(made);
  if (tag == nullptr && !named_after) refuse(made->place, "this struct needs a name");
  const Token& name = tag != nullptr ? *tag : new_name();
  made->text = name.text;
  const Type defined = {.text = name.text, .record = made};
  declare(name, {.type = defined});
  if (tag != nullptr && named_after && !accept(name.text)) {
    tree_.declarations.push_back(alias(defined));
  } else {
    expect(";");
  }
}

void Parser::enumeration() {
  const Expr* next = make(Expr::Kind::Literal, peek().place, "0");
  while (!accept("}")) {
    const Token& name = new_name();
    Variable& constant = tree_.variables.emplace_back(Variable{
        name.text, name.place, {.text = "int", .is_const = true, .bits = 32}, Storage::Constant});
    constant.initial = accept("=") ? assignment() : next;
    declare(name, {&constant});
    tree_.declarations.push_back(make(Stmt::Kind::Declare, name.place));
    tree_.declarations.back()->variables = {&constant};
    Expr* last = make(Expr::Kind::Name, name.place, name.text);
    last->variable = &constant;
    next = make(Expr::Kind::Binary, name.place, "+",
                {last, make(Expr::Kind::Literal, name.place, "1")});
    if (!peek().is("}")) expect(",");
  }
}

}  // namespace cistern::detail::okl
