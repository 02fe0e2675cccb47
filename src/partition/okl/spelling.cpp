#include "partition/okl/spelling.hpp"

#include <fmt/core.h>

namespace cistern::detail::okl {

std::string Spelling::of(const Expr& expr) const {
  using enum Expr::Kind;
  const auto list = [&] {
    std::string text;
    for (const Expr* part : expr.parts) text += (text.empty() ? "" : ", ") + of(*part);
    return text;
  };
  switch (expr.kind) {
    case Literal: return expr.text;
    case Name:
      return expr.variable->storage == Storage::Exclusive ? expr.text + after_exclusive : expr.text;
    case Group: return '(' + of(expr[0]) + ')';
    case Prefix: return expr.text + (expr[0].kind == Prefix ? " " : "") + of(expr[0]);
    case Postfix:
    case Member: return of(expr[0]) + expr.text;
    case Binary:
    case Assign: return of(expr[0]) + (expr.text == "," ? "" : " ") + expr.text + ' ' + of(expr[1]);
    case Choice: return of(expr[0]) + " ? " + of(expr[1]) + " : " + of(expr[2]);
    case Call: return expr.text + '(' + list() + ')';
    case Index: return of(expr[0]) + '[' + of(expr[1]) + ']';
    case Cast: return '(' + expr.text + ')' + of(expr[0]);
    case Size: return "sizeof(" + expr.text + list() + ')';
    case List: break;
  }
  return '{' + list() + '}';
}

std::string Spelling::operand(const Expr& expr) const {
  using enum Expr::Kind;
  const bool loose =
      expr.kind == Binary || expr.kind == Assign || expr.kind == Choice || expr.kind == Prefix;
  return loose ? '(' + of(expr) + ')' : of(expr);
}

std::string Spelling::declarator(const Variable& variable, const std::string& name) const {
  std::string text = (variable.type.is_const ? "const " : "") + variable.type.text;
  text += variable.reference       ? "&"
          : variable.fixed_pointer ? "* const"
          : variable.pointer       ? "*"
                                   : "";
  text += (variable.restricted ? " __restrict__ " : " ") + name;
  for (const Expr* extent : variable.extents)
    text += '[' + (extent != nullptr ? of(*extent) : "") + ']';
  return text;
}

std::string Spelling::of(const Variable& variable) const {
  return declarator(variable, variable.name) +
         (variable.initial != nullptr ? " = " + of(*variable.initial) : "");
}

std::string Spelling::trips(const Loop& loop) const {
  const auto up_to = [&](const Expr& limit, bool inclusive) {
    const std::string way =
        loop.down || inclusive ? fmt::format(", {}, {}", loop.down, inclusive) : "";
    return fmt::format("okl::trips<{}{}>({}, {}, {})", loop.index->type.text, way, of(*loop.first),
                       of(limit), of(*loop.step));
  };
  std::string text = up_to(*loop.limit, loop.inclusive);
  if (loop.most != nullptr) text = fmt::format("okl::fewer({}, {})", text, of(*loop.most));
  if (loop.guard != nullptr)
    text = fmt::format("okl::guarded({}, [&] {{ return {}; }})", text,
                       up_to(*loop.guard, loop.guard_inclusive));
  return text;
}

std::string Spelling::index(const Loop& loop, const std::string& trip) const {
  std::string value = loop.step->text == "1" ? trip : trip + " * " + operand(*loop.step);
  if (loop.down || loop.first->text != "0") {
    value = fmt::format("({}){} {} {}", loop.index->type.text, operand(*loop.first),
                        loop.down ? '-' : '+', value);
  }
  return declarator(*loop.index, loop.index->name) + " = " + value + ';';
}

std::string Spelling::atomic(const Expr& update) const {
  const std::string target = of(update[0]);
  if (update.text == "+=") return fmt::format("okl::atomic_add({}, {});", target, of(update[1]));
  if (update.text == "-=")
    return fmt::format("okl::atomic_subtract({}, {});", target, of(update[1]));
  return fmt::format(
      "okl::atomic_change({}, [okl_value = {}](auto okl_old) {{ return okl_old {} okl_value; }});",
      target, of(update[1]), update.text.substr(0, update.text.size() - 1));
}

}  // namespace cistern::detail::okl
