#include "partition/okl/built_ins.hpp"
#include "partition/runner/definition.hpp"

namespace cistern::detail {
namespace {

using Role = ParamSpec::Role;

void forbid(bool broken, const char* rule) {
  if (broken) throw InvalidArgument(rule);
}

void check_name(const std::string& name) {
  forbid(!okl::is_identifier(name), "a name is letters, digits and '_', and starts with no digit");
  const bool taken = name == "K" || name == "NPART" || name == "KpartMax" || name == "real_t" ||
                     name == "int_t" || name == "KERNEL_PARAMETERS";
  forbid(taken || okl::is_reserved(name), "that name is reserved; use another");
}

}  // namespace

void check_param(const ParamSpec& spec) {
  check_name(spec.name);
  const bool bound = spec.binding.pieces != nullptr;
  const bool copies = spec.copies_to || spec.copies_back;
  for (const std::optional<DType> dtype : {spec.type, spec.converted})
    require_element_type(dtype.value_or(DType::Float64));
  if (spec.role == Role::Scalar) {
    forbid(!spec.value || bound, "a scalar needs bind() with a number");
    forbid(spec.copies_back || spec.is_matrix || spec.is_static || spec.size || spec.alignment,
           "a scalar takes only bind(), type() and convert()");
    return;
  }
  forbid(spec.value.has_value(), "an array cannot be bound to a number; use Param::scalar");
  forbid(spec.is_static && !spec.is_matrix, "as_static() is only valid with to_matrix()");
  forbid(spec.is_matrix && spec.role != Role::Input, "to_matrix() is only valid for an input");
  forbid(spec.is_static && (!bound || spec.copies_back),
         "a static matrix needs bind(), and cannot be copied back");
  if (spec.role == Role::Temp) {
    forbid(bound || copies || spec.converted,
           "a temp has no data on the host to bind, copy or convert; use an output");
    return;
  }
  forbid(spec.size.has_value(), "size() is for a temp; a bound array has its own");
  forbid(copies && !bound, "a copy needs bind()");
}

}  // namespace cistern::detail
