#include <algorithm>

#include "partition/okl/built_ins.hpp"
#include "partition/okl/limits.hpp"
#include "partition/okl/parser.hpp"

namespace cistern::detail::okl {
namespace {

bool is_restrict(const Token& token) {
  return token.is("restrict") || token.is("__restrict") || token.is("__restrict__");
}

bool is_qualifier(const Token& token) {
  return token.is("const") || token.is("constexpr") || token.is("volatile") || token.is("static") ||
         token.is("inline") || token.is("register") || token.is("struct") || token.is("enum");
}

/// From such words as "unsigned long".
Type arithmetic_type(const std::string& words, const Place& place) {
  const auto has = [&](std::string_view word) { return words.find(word) != std::string::npos; };
  if (has("long") && has("double")) refuse(place, "a GPU has no long double; use double");
  const bool integer = !has("void") && !has("bool") && !has("float") && !has("double");
  return {.text = words,
          .bits = !integer       ? 0
                  : has("char")  ? 8
                  : has("short") ? 16
                  : has("long")  ? 64
                                 : 32,
          .is_unsigned = has("unsigned")};
}

}  // namespace

bool Parser::at_type(std::size_t ahead) const {
  const Token& token = peek(ahead);
  if (token.kind != Token::Kind::Name) return false;
  if (const Symbol* symbol = find(token.text)) return symbol->type.has_value();
  return is_qualifier(token) || is_type_word(token.text) || built_in_type(token.text);
}

Type Parser::type(Attributes& found) {
  const Place& place = peek().place;
  std::optional<Type> base;
  std::string words;
  bool is_const = false;
  bool is_volatile = false;
  for (attributes(found); peek().kind == Token::Kind::Name; attributes(found)) {
    const Token& word = peek();
    if (is_qualifier(word)) {
      is_const = is_const || word.is("const") || word.is("constexpr");
      is_volatile = is_volatile || word.is("volatile");
      if (word.is("static")) found.push_back({"static", word.place});
    } else if (!base && is_type_word(word.text)) {
      words += (words.empty() ? "" : " ") + word.text;
    } else if (!base && words.empty() && at_type()) {
      const Symbol* symbol = find(word.text);
      base = symbol != nullptr ? symbol->type : built_in_type(word.text);
    } else {
      break;
    }
    take();
  }
  if (!base && words.empty()) {
    if (peek().kind != Token::Kind::Name) unexpected("a type");
    if (is_reserved(peek().text))
      refuse(peek().place, "'", peek().text, "' is not supported in OKL");
    refuse(peek().place, "'", peek().text, "' is not a type; declare it, or give it as a define");
  }
  Type result = base ? *base : arithmetic_type(words, place);
  result.is_const = result.is_const || is_const;
  if (is_volatile) result.text.insert(0, "volatile ");
  return result;
}

Parser::Attributes& Parser::attributes(Attributes& found) {
  while (peek().is("@") || is_restrict(peek())) {
    found.push_back(accept("@") ? attribute() : Attribute{"restrict", take().place});
  }
  return found;
}

/// After the `@`. Those that are statements leave their brackets unread.
Parser::Attribute Parser::attribute() {
  const Descent descent(depth_, peek().place);
  if (peek().kind != Token::Kind::Name) unexpected("an attribute's name");
  Attribute found = {peek().text, take().place};
  const std::string& name = found.name;
  const bool hints = name == "max_inner_dims" || name == "simd_length" || name == "barrier";
  if (!hints && name != "outer" && name != "inner" && name != "tile") {
    constexpr std::string_view kPlain =
        " kernel restrict global shared exclusive atomic nobarrier multiply ";
    if (kPlain.find(' ' + name + ' ') == std::string_view::npos) {
      refuse(found.place, "the attribute @", name, " is not supported");
    }
    return found;
  }
  if (!accept("(") || accept(")")) return found;
  found.value = hints ? expression() : assignment();
  while (name == "tile" && accept(",")) {
    if (accept("check")) {
      expect("=");
      assignment();  // The last tile is always checked.
    } else {
      expect("@");
      found.parts.push_back(attribute());
    }
  }
  expect(")");
  return found;
}

Variable* Parser::declarator(const Type& type, Attributes found, Context context) {
  Variable& variable =
      tree_.variables.emplace_back(Variable{.type = type, .assigned = !type.is_const});
  variable.pointer = accept("*");
  for (attributes(found); variable.pointer && accept("const"); attributes(found))
    variable.fixed_pointer = true;
  variable.reference = accept("&");
  if (peek().is("*") || peek().is("(") || (variable.pointer && variable.reference)) {
    refuse(peek().place, "pointers to pointers, arrays and functions are not supported");
  }
  const bool unnamed = context == Context::Parameter && (peek().is(",") || peek().is(")"));
  const Token name = unnamed ? Token{.place = peek().place} : new_name();
  variable.name = name.text;
  variable.place = name.place;
  while (accept("[")) {
    variable.extents.push_back(peek().is("]") ? nullptr : expression());
    expect("]");
  }
  for (const Attribute& attribute : attributes(found)) apply(attribute, variable, context);

  if (context == Context::Member && (variable.pointer || variable.reference)) {
    refuse(name.place, "a struct cannot hold a pointer or a reference; pass '", name.text,
           "' on its own");
  }
  if (context == Context::File) {
    if (!type.is_const || variable.pointer || variable.reference) {
      refuse(name.place, "'", name.text,
             "' is outside any function, so it must be const and no pointer");
    }
    variable.storage = Storage::Constant;
  }
  if (context == Context::Parameter &&
      (variable.pointer || variable.reference || !variable.extents.empty())) {
    if (variable.pointer && !variable.extents.empty())
      refuse(name.place, "a parameter cannot be an array of pointers");
    variable.memory = &tree_.variables.emplace_back(Variable{.name = name.text,
                                                             .place = name.place,
                                                             .storage = Storage::Global,
                                                             .restricted = variable.restricted});
  }
  if (context != Context::Member && !unnamed) declare(name, {&variable});
  return &variable;
}

void Parser::apply(const Attribute& attribute, Variable& variable, Context context) {
  const std::string& name = attribute.name;
  const bool stores = name == "shared" || name == "exclusive";
  if (name == "restrict") {
    variable.restricted = variable.pointer && context == Context::Parameter;
  } else if (name == "static") {
    if (!variable.type.is_const || variable.pointer)
      refuse(attribute.place, "a static variable must be const");
  } else if (stores && context == Context::Local && in_kernel_) {
    if (variable.reference || (variable.pointer && name == "shared") ||
        variable.storage != Storage::Private) {
      refuse(attribute.place, "'", variable.name, "' cannot be @", name,
             "; declare a value or an array");
    }
    variable.storage = name == "shared" ? Storage::Shared : Storage::Exclusive;
  } else if (name != "global" && !(stores && context == Context::Parameter && !in_kernel_)) {
    refuse(attribute.place, "@", name, " does not apply to '", variable.name, "' here");
  }
}

Stmt* Parser::declaration(const Type& type, const Attributes& found, Context context) {
  Stmt* statement = make(Stmt::Kind::Declare, peek().place);
  do {
    Variable* variable = statement->variables.emplace_back(declarator(type, found, context));
    if (context == Context::Member || !accept("=")) continue;
    if (variable->storage == Storage::Shared) {
      refuse(variable->place, "a @shared variable has no initial value; set it in an @inner loop");
    }
    variable->initial = initializer();
  } while (accept(","));
  expect(";");
  return statement;
}

/// After `typedef` and the type.
Stmt* Parser::alias(const Type& type) {
  if (peek().is("*") || peek(1).is("["))
    refuse(peek().place, "a typedef of a pointer or an array is not supported");
  const Token& name = new_name();
  expect(";");
  Stmt* statement = make(Stmt::Kind::Alias, name.place);
  statement->text =
      "using " + name.text + " = " + (type.is_const ? "const " : "") + type.text + ';';
  Type named = type;
  named.text = name.text;
  declare(name, {.type = named});
  return statement;
}

}  // namespace cistern::detail::okl
