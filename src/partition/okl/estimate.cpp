#include "partition/okl/estimate.hpp"

#include <algorithm>
#include <charconv>

namespace cistern::detail::okl {
namespace {

using Number = std::optional<std::int64_t>;

/// `constant + factor * unknown`, so that `first + 8` is seen to be 8 past `first`.
struct Linear {
  std::int64_t constant = 0;
  std::int64_t factor = 0;
  const Variable* unknown = nullptr;
  bool is_unsigned = false;
};
using Result = std::optional<Linear>;

/// `a + scale * b`
Result combine(Linear a, std::int64_t scale, Linear b) {
  if (a.factor != 0 && b.factor != 0 && a.unknown != b.unknown) return std::nullopt;
  if (a.factor == 0) a.unknown = b.unknown;
  a.is_unsigned = a.is_unsigned || b.is_unsigned;
  const bool overflows = __builtin_mul_overflow(scale, b.constant, &b.constant) ||
                         __builtin_mul_overflow(scale, b.factor, &b.factor) ||
                         __builtin_add_overflow(a.constant, b.constant, &a.constant) ||
                         __builtin_add_overflow(a.factor, b.factor, &a.factor);
  return overflows ? std::nullopt : Result(a);
}

Number apply_operator(std::string_view mark, std::int64_t a, std::int64_t b) {
  if (mark == "/" || mark == "%")
    return b == 0 || a == INT64_MIN ? Number() : mark == "/" ? a / b : a % b;
  if (mark == "<<") return a < 0 || b < 0 || b > 62 || a > INT64_MAX >> b ? Number() : a << b;
  if (mark == ">>") return b < 0 || b > 62 ? Number() : a >> b;
  if (mark == "&" || mark == "|" || mark == "^")
    return mark == "&" ? a & b : mark == "|" ? a | b : a ^ b;
  if (mark == "min" || mark == "max") return mark == "min" ? std::min(a, b) : std::max(a, b);
  if (mark == "==" || mark == "!=") return (a == b) == (mark == "==");
  if (mark == "<" || mark == ">=") return (a < b) == (mark == "<");
  if (mark == ">" || mark == "<=") return (a > b) == (mark == ">");
  return std::nullopt;
}

Result read_literal(std::string_view text) {
  if (text == "true" || text == "false") return Linear{text == "true" ? 1 : 0};
  const std::size_t digits = text.find_last_not_of("uUlL") + 1;
  const bool hex = text.starts_with("0x") || text.starts_with("0X");
  Linear value = {.is_unsigned = text.find_first_of("uU", digits) != std::string_view::npos};
  const auto [end, error] =
      std::from_chars(text.data() + (hex ? 2 : 0), text.data() + digits, value.constant,
                      hex                     ? 16
                      : text.starts_with('0') ? 8
                                              : 10);
  value.is_unsigned = value.is_unsigned || (text.starts_with('0') && value.constant > INT32_MAX);
  return error == std::errc() && end == text.data() + digits ? Result(value) : std::nullopt;
}

bool is_elements(const Expr& expr) {
  const Expr& bare = expr.ungrouped();
  if (const Variable* copy = bare.variable) {
    return !copy->assigned && copy->type.bits >= 32 && copy->initial != nullptr &&
           copy->initial->kind == Expr::Kind::Index && is_elements(*copy->initial);
  }
  return bare.kind == Expr::Kind::Index && bare[0].variable != nullptr &&
         bare[0].variable->parameter == 0;
}

class Evaluator {
 public:
  explicit Evaluator(const Known& known) : known_(known) {}

  Result linear(const Expr& expr) {
    if (--fuel_ < 0) return std::nullopt;
    const Result value = unchecked(expr);
    // Such a value may have wrapped around.
    const bool wraps =
        value && value->is_unsigned && (value->constant < 0 || value->constant > UINT32_MAX);
    return wraps ? std::nullopt : value;
  }

  Number number(const Expr& expr) {
    const Result value = linear(expr);
    return value && value->factor == 0 ? Number(value->constant) : std::nullopt;
  }

  static Result as_type(Result value, const Type& type) {
    if (!value || type.bits == 0 || (value->factor != 0 && type.bits < 32)) return std::nullopt;
    const std::int64_t most = INT64_MAX >> (64 - type.bits);
    if (value->constant > most || value->constant < (type.is_unsigned ? 0 : -most))
      return std::nullopt;
    value->is_unsigned = type.is_unsigned && type.bits >= 32;
    return value;
  }

 private:
  Result unchecked(const Expr& expr) {
    switch (expr.kind) {
      case Expr::Kind::Literal: return read_literal(expr.text);
      case Expr::Kind::Name: return variable(*expr.variable);
      case Expr::Kind::Group: return linear(expr[0]);
      case Expr::Kind::Cast: return as_type(linear(expr[0]), expr.type);
      case Expr::Kind::Prefix: return prefix(expr);
      case Expr::Kind::Binary: return binary(expr);
      case Expr::Kind::Call:
        return known_.loose && expr.parts.size() == 2 ? binary(expr) : std::nullopt;
      case Expr::Kind::Choice: {
        const Number test = number(expr[0]);
        return test ? linear(expr[*test != 0 ? 1 : 2]) : std::nullopt;
      }
      default:
        if (!known_.loose || !known_.most_elements || !is_elements(expr)) return std::nullopt;
        return Linear{*known_.most_elements};
    }
  }

  Result variable(const Variable& named) {
    if (named.type.bits == 0 || named.pointer || named.reference || !named.extents.empty())
      return std::nullopt;
    Result value;
    if (const auto place = static_cast<std::size_t>(named.parameter);
        place < known_.scalars.size()) {
      if (const Number given = known_.scalars[place]) value = Linear{*given};
    } else if (named.initial != nullptr && !named.assigned) {
      value = linear(*named.initial);
    }
    value = as_type(value, named.type);
    // An earlier value of a variable that changes is no longer that variable.
    if (value && (value->factor == 0 || !value->unknown->assigned)) return value;
    return Linear{.factor = 1, .unknown = &named};
  }

  Result prefix(const Expr& expr) {
    const Result value = linear(expr[0]);
    if (!value || expr.text == "+") return value;
    if (expr.text == "-") return combine({}, -1, *value);
    if (value->factor != 0 || (expr.text != "!" && expr.text != "~")) return std::nullopt;
    return expr.text == "!"
               ? Linear{value->constant == 0 ? 1 : 0}
               : Linear{.constant = ~value->constant, .is_unsigned = value->is_unsigned};
  }

  Result binary(const Expr& expr) {
    if (expr.text == "&&" || expr.text == "||") {
      Number last = number(expr[0]);
      if (last && (*last != 0) == (expr.text == "&&")) last = number(expr[1]);
      return last ? Result(Linear{*last != 0 ? 1 : 0}) : std::nullopt;
    }
    const Result a = linear(expr[0]);
    const Result b = a ? linear(expr[1]) : std::nullopt;
    if (!a || !b) return std::nullopt;
    const Linear zero = {.is_unsigned = a->is_unsigned || b->is_unsigned};
    if (expr.text == "+" || expr.text == "-") return combine(*a, expr.text == "+" ? 1 : -1, *b);
    if (expr.text == "*" && a->factor == 0) return combine(zero, a->constant, *b);
    if (expr.text == "*" && b->factor == 0) return combine(zero, b->constant, *a);
    if (a->factor != 0 || b->factor != 0 ||
        (zero.is_unsigned && std::min(a->constant, b->constant) < 0))
      return std::nullopt;
    const Number value = apply_operator(expr.text, a->constant, b->constant);
    return value ? combine(zero, 1, {*value}) : std::nullopt;
  }

  const Known& known_;
  int fuel_ = 2000;  // Constants that each name the last one twice would take for ever.
};

double cost_of(const Expr* expr) {
  if (expr == nullptr) return 0;
  double cost = expr->kind == Expr::Kind::Call ? 40 : expr->parts.empty() ? 0 : 1;
  for (const Expr* part : expr->parts) cost += cost_of(part);
  return cost;
}

}  // namespace

Number value_of(const Expr& expr, const Known& known) { return Evaluator(known).number(expr); }

Number trips_of(const Loop& loop, const Known& known) {
  Evaluator evaluator(known);
  if (loop.most != nullptr) return evaluator.number(*loop.most);
  const Result first = Evaluator::as_type(evaluator.linear(*loop.first), loop.index->type);
  const bool to_elements = known.most_elements && !loop.down && is_elements(*loop.limit);
  const Result limit = to_elements ? Linear{*known.most_elements} : evaluator.linear(*loop.limit);
  const Number step = evaluator.number(*loop.step);
  if (!first || !limit || !step) return std::nullopt;
  const Result span = loop.down ? combine(*first, -1, *limit) : combine(*limit, -1, *first);
  if (!span || span->factor != 0 || span->constant == INT64_MAX) return std::nullopt;
  if (span->is_unsigned && std::min(first->constant, limit->constant) < 0) return std::nullopt;
  const std::int64_t length = span->constant + (loop.inclusive ? 1 : 0);
  if (length <= 0) return 0;
  if (*step > 0) return (length - 1) / *step + 1;
  if (known.scalars.empty()) return std::nullopt;
  throw InvalidArgument("launch: the loop at ", *loop.index->place.file, ":",
                        loop.index->place.line, " has a step of ", *step,
                        ", so it would never end");
}

double cost_of(const Body& body) {
  constexpr std::int64_t kUnknownTrips = 1000;
  double cost = 0;
  for (const Stmt* each : body) {
    double once = 1 + cost_of(each->value) + cost_of(each->body) + cost_of(each->otherwise);
    for (const Variable* variable : each->variables) once += cost_of(variable->initial);
    if (each->kind == Stmt::Kind::For || each->kind == Stmt::Kind::Do) {
      const bool compares = each->value != nullptr && each->value->text.starts_with('<');
      const Number limit =
          compares && each->value->parts.size() == 2 ? value_of((*each->value)[1]) : std::nullopt;
      once *= static_cast<double>(std::max<std::int64_t>(limit.value_or(kUnknownTrips), 1));
    }
    cost += once;
  }
  return cost;
}

}  // namespace cistern::detail::okl
