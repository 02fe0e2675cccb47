#include "core/dtypes.hpp"

#include <nanobind/stl/tuple.h>

namespace cistern::python {
namespace {

/// In the order of `DType`.
constexpr std::array kConstants = {"Int8",    "Int16",    "Int32",     "Int64",     "UInt8",
                                   "UInt16",  "UInt32",   "UInt64",    "Float32",   "Float64",
                                   "Float16", "BFloat16", "Complex64", "Complex128"};

using FieldTuple = std::tuple<std::string, std::string, std::size_t>;

std::optional<DType> dtype_named(std::string_view text) {
  for (std::size_t i = 0; i < kConstants.size(); ++i) {
    if (name(static_cast<DType>(i)) == text) return static_cast<DType>(i);
  }
  return std::nullopt;
}

DType require_named(const std::string& text) {
  if (const std::optional<DType> dtype = dtype_named(text)) return *dtype;
  throw InvalidArgument("dtype: ", text, " is not an integer, float or complex type in this ",
                        "machine's byte order; convert the array, or view it as such a type");
}

/// `described` is a name, or a record's fields and size.
ElementType from_description(nb::handle described) {
  if (nb::isinstance<nb::str>(described)) return require_named(nb::cast<std::string>(described));
  std::vector<Field> fields;
  for (const auto& [field, dtype, offset] : nb::cast<std::vector<FieldTuple>>(described[0])) {
    fields.push_back({field, require_named(dtype), offset});
  }
  return {std::move(fields), nb::cast<std::size_t>(described[1])};
}

std::vector<FieldTuple> fields_of(const ElementType& type) {
  std::vector<FieldTuple> fields;
  for (const Field& field : type.fields()) {
    fields.emplace_back(field.name, name(field.dtype), field.offset_bytes);
  }
  return fields;
}

struct Axes {
  std::span<const std::size_t> span() const { return {numbers.data(), rank}; }

  void add(nb::handle number) {
    const Py_ssize_t value = PyNumber_AsSsize_t(number.ptr(), PyExc_OverflowError);
    if (value == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
    if (value < 0) throw InvalidArgument("shape: ", value, " is negative");
    if (rank == numbers.size()) throw InvalidArgument("shape: it has more than ", rank, " axes");
    numbers[rank++] = value;
  }

  std::array<std::size_t, Shape::kMaxRank> numbers{};
  std::size_t rank = 0;
};

Axes to_axes(nb::handle numbers) {
  Axes axes;
  if (PySequence_Check(numbers.ptr()) != 0) {
    for (const nb::handle number : numbers) axes.add(number);
  } else {
    axes.add(numbers);
  }
  return axes;
}

}  // namespace

ElementType to_element_type(nb::handle dtype) {
  if (nb::isinstance<ElementType>(dtype)) return nb::cast<ElementType>(dtype);
  if (nb::isinstance<nb::str>(dtype)) {
    if (const auto named = dtype_named(nb::cast<std::string_view>(dtype))) return *named;
  }
  static const nb::handle describe = support("describe_dtype").release();
  return from_description(describe(dtype));
}

DType scalar_of(const ElementType& type) {
  if (type.dtype()) return *type.dtype();
  throw InvalidArgument("dtype: this call takes scalars, not ", name_of(type),
                        "; reinterpret the records as scalars");
}

bool same_type(const ElementType& a, const ElementType& b) {
  return a.dtype() == b.dtype() && a.size_bytes() == b.size_bytes() && fields_of(a) == fields_of(b);
}

std::string name_of(const ElementType& type) {
  if (type.dtype()) return std::string(name(*type.dtype()));
  std::string text = "record[";
  for (const Field& field : type.fields())
    text += text_of(field.name, ": ", name(field.dtype), ", ");
  return text_of(text, type.size_bytes(), " bytes]");
}

Shape to_shape(nb::handle extents, nb::handle strides) {
  if (strides.is_none()) return Shape(to_axes(extents).span());
  return {to_axes(extents).span(), to_axes(strides).span()};
}

Hinted<"tuple[int, ...]"> to_tuple(std::span<const std::size_t> numbers) {
  nb::list list;
  for (const std::size_t number : numbers) list.append(number);
  return nb::object(nb::tuple(list));
}

std::optional<Number> as_number(nb::handle object) {
  if (PyFloat_Check(object.ptr()) != 0) return PyFloat_AS_DOUBLE(object.ptr());
  if (PyLong_Check(object.ptr()) != 0) {
    if (std::int64_t value = 0; nb::try_cast(object, value)) return value;
    if (std::uint64_t value = 0; nb::try_cast(object, value)) return value;
    throw InvalidArgument("number: ", nb::str(object).c_str(), " does not fit 64 bits");
  }
  static const nb::handle generic =
      nb::object(nb::module_::import_("numpy").attr("generic")).release();
  if (!nb::isinstance(object, generic)) return std::nullopt;
  const nb::object item = object.attr("item")();
  return nb::isinstance(item, generic) ? std::nullopt : as_number(item);
}

Number to_number(nb::handle object) {
  const std::optional<Number> number = as_number(object);
  if (!number) throw_wrong_type("an int or a float", object);
  return *number;
}

void bind_dtypes(nb::module_& module) {
  nb::class_<ElementType> type(module, "DType",
                               "What one element is: a scalar, or a record of named scalars. It "
                               "equals NumPy's and PyTorch's "
                               "type of the same name, and NumPy takes it as a dtype.");
  type.def(
          "__init__",
          [](ElementType* self, const DTypeLike& dtype) {
            new (self) ElementType(to_element_type(dtype));
          },
          "dtype"_a)
      .def_prop_ro("name", &name_of)
      .def_prop_ro("size_bytes", &ElementType::size_bytes)
      .def_prop_ro("fields", &fields_of, "The name, type and offset in bytes of a record's fields.")
      .def_prop_ro(
          "dtype", [](nb::handle self) -> Any { return support("numpy_dtype")(self); }, "NumPy's.")
      .def(
          "__eq__",
          [](const ElementType& self, nb::handle other) {
            try {
              return same_type(self, to_element_type(other));
            } catch (const InvalidArgument&) {
              return false;
            } catch (const nb::python_error& error) {
              if (!error.matches(PyExc_Exception)) throw;
              return false;
            }
          },
          "other"_a.none(), nb::sig("def __eq__(self, other: object, /) -> bool"))
      .def("__hash__",
           [](const ElementType& self) { return nb::hash(nb::str(name_of(self).c_str())); })
      .def("__str__", &name_of)
      .def("__repr__",
           [](const ElementType& self) { return text_of("DType('", name_of(self), "')"); });
  for (std::size_t i = 0; i < kConstants.size(); ++i) {
    type.attr(kConstants[i]) = ElementType(static_cast<DType>(i));
  }
}

}  // namespace cistern::python
