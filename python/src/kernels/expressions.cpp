#include "cistern/graph/expression.hpp"
#include "core/dtypes.hpp"

namespace cistern::python {
namespace {

using Operand = Hinted<"Expression | float">;
using E = const Expression&;
using Unary = Expression (*)(E);
using Binary = Expression (*)(E, E);

Expression to_expression(nb::handle operand) {
  if (nb::isinstance<Expression>(operand)) return nb::cast<Expression>(operand);
  return std::visit([](auto constant) { return Expression(constant); }, to_number(operand));
}

/// Python's `/` keeps the fraction, and C++'s does not for integers.
Expression divide_reals(E a, E b) {
  Expression quotient = a / b;
  if (quotient.dtype() == DType::Float32 || quotient.dtype() == DType::Float64) return quotient;
  throw nb::type_error("/ takes floats; cast the integers, or use divide, which truncates");
}

/// So that nobody takes `&`, `|` and `~` for operations on bits.
Expression as_condition(E operand) {
  if (operand.dtype() == DType::UInt32) return operand;
  throw nb::type_error("&, | and ~ are logical, and take comparisons such as x != 0");
}

void add_operators(nb::class_<Expression>& type) {
  const auto add = [&](const std::string& name, Binary apply, bool reflected) {
    type.def(("__" + name + "__").c_str(),
             [apply](E a, const Operand& b) { return apply(a, to_expression(b)); });
    if (!reflected) return;
    type.def(("__r" + name + "__").c_str(),
             [apply](E a, const Operand& b) { return apply(to_expression(b), a); });
  };
  add(
      "add", [](E a, E b) { return a + b; }, true);
  add(
      "sub", [](E a, E b) { return a - b; }, true);
  add(
      "mul", [](E a, E b) { return a * b; }, true);
  add("truediv", &divide_reals, true);
  add(
      "pow", [](E a, E b) { return pow(a, b); }, true);
  add(
      "and", [](E a, E b) { return as_condition(a) && as_condition(b); }, false);
  add(
      "or", [](E a, E b) { return as_condition(a) || as_condition(b); }, false);
  add(
      "lt", [](E a, E b) { return a < b; }, false);
  add(
      "le", [](E a, E b) { return a <= b; }, false);
  add(
      "gt", [](E a, E b) { return a > b; }, false);
  add(
      "ge", [](E a, E b) { return a >= b; }, false);
  type.def(
          "__eq__", [](E a, const Operand& b) { return a == to_expression(b); },
          nb::sig("def __eq__(self, other: object, /) -> typing.Any"))
      .def(
          "__ne__", [](E a, const Operand& b) { return a != to_expression(b); },
          nb::sig("def __ne__(self, other: object, /) -> typing.Any"))
      .def("__neg__", [](E a) { return -a; })
      .def("__abs__", [](E a) { return abs(a); })
      .def("__invert__", [](E a) { return !as_condition(a); })
      .def("__bool__", [](E) -> bool {
        throw nb::type_error(
            "an Expression has no truth value; use &, |, ~, where, min or max of Expression");
      });
  type.attr("__array_ufunc__") = nb::none();  // So that NumPy's numbers leave the operation to it.
}

void add_functions(nb::class_<Expression>& type) {
  const auto unary = [&](const char* name, Unary apply) { type.def(name, apply, "Of a float."); };
  unary("sqrt", [](E a) { return sqrt(a); });
  unary("floor", [](E a) { return floor(a); });
  unary("exp", [](E a) { return exp(a); });
  unary("log", [](E a) { return log(a); });
  unary("sin", [](E a) { return sin(a); });
  unary("cos", [](E a) { return cos(a); });
  unary("tanh", [](E a) { return tanh(a); });
  type.def(
          "min", [](E a, const Operand& b) { return min(a, to_expression(b)); }, "other"_a,
          "The lesser. A NaN passes through.")
      .def(
          "max", [](E a, const Operand& b) { return max(a, to_expression(b)); }, "other"_a,
          "The greater. A NaN passes through.")
      .def(
          "divide", [](E a, const Operand& b) { return a / to_expression(b); }, "other"_a,
          "The quotient. Integers truncate, and divided by zero give zero.")
      .def_static(
          "where",
          [](const Operand& condition, const Operand& a, const Operand& b) {
            return where(to_expression(condition), to_expression(a), to_expression(b));
          },
          "condition"_a, "a"_a, "b"_a, "`a` where `condition` is not zero, and `b` elsewhere.");
}

}  // namespace

void bind_expressions(nb::module_& module) {
  nb::class_<Expression> type(
      module, "Expression",
      "A formula for one element. Operands have one type, which a number takes "
      "on. `&`, `|` and `~` are logical.");
  type.def_static(
          "input",
          [](const std::string& name, const DTypeLike& dtype) {
            return Expression::input(name, to_dtype(dtype));
          },
          "name"_a, "dtype"_a, "The element of the input of that name.")
      .def_static(
          "parameter",
          [](const std::string& name, const DTypeLike& dtype, const Hinted<"float">& initial) {
            return visit_number(to_dtype(dtype), [&]<class T>(T) {
              return Expression::parameter(name, number_as<T>(initial));
            });
          },
          "name"_a, "dtype"_a, "initial"_a = 0, "A number that can be changed with no compilation.")
      .def_static("index", &Expression::index, "The element's place, as a uint64.")
      .def_prop_ro("dtype", [](E self) { return ElementType(self.dtype()); })
      .def(
          "cast", [](E self, const DTypeLike& dtype) { return self.cast(to_dtype(dtype)); },
          "dtype"_a, "A float becomes an integer by truncating and saturating. Integers wrap.");
  add_operators(type);
  add_functions(type);

  module.def(
      "elementwise_block",
      [](const Hinted<"collections.abc.Mapping[str, Expression | float]">& outputs) {
        std::vector<std::pair<std::string, Expression>> named;
        for (const auto [name, formula] : to_dict(outputs))
          named.emplace_back(nb::str(name).c_str(), to_expression(formula));
        return elementwise_block(named);
      },
      "outputs"_a,
      "One kernel that computes each of `outputs`. One with an input's name works in place.");
}

}  // namespace cistern::python
