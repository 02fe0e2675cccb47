#include "partition/runner/signature.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "jit/value_type.hpp"

namespace cistern::detail {
namespace {

std::string_view c_name(DType dtype) {
  return dtype == DType::Float32   ? "float"
         : dtype == DType::Float64 ? "double"
         : dtype == DType::Int32   ? "int"
                                   : "int64_t";
}

}  // namespace

Signature::Signature(const Definition& definition, const RunnerOptions& options)
    : real_type_(options.real_type), int_type_(options.int_type), entries_{{"K", int_type_}} {
  preamble_ =
      fmt::format("typedef {} real_t;\ntypedef {} int_t;\n#define NPART {}\n#define KpartMax {}\n",
                  c_name(real_type_), c_name(int_type_), options.elements.size(),
                  std::ranges::max(options.elements));
  for (const Definition::Array& array : definition.arrays) {
    const std::string& name = array.spec.name;
    entries_.push_back({array.is_matrix() ? name : name + "_global", array.memory->layout().dtype,
                        true, array.written()});
    if (array.is_matrix()) continue;
    entries_.push_back({name + "_offsets", int_type_});
    preamble_ +=
        fmt::format("#define {0}_PART(okl_part) ({0}_global + {0}_offsets[okl_part])\n", name);
  }
  for (const Definition::Scalar& scalar : definition.scalars)
    entries_.push_back({scalar.name, scalar.dtype, false});
  for (const okl::Operator& matrix : definition.operators) {
    for (const bool adds : {false, true}) {
      preamble_ += fmt::format(
          "#define MATMUL_{0}{1}(okl_in, okl_out, okl_k) @multiply({2}, {1}, okl_in, okl_out, "
          "okl_k)\n",
          adds ? "ADD_" : "", matrix.name, adds);
    }
  }
  preamble_ += "#define KERNEL_PARAMETERS \\\n  " + text(", \\\n  ") + '\n';
}

std::string Signature::declaration(const Entry& entry) const {
  const std::string_view type = entry.dtype == real_type_  ? "real_t"
                                : entry.dtype == int_type_ ? "int_t"
                                                           : c_name(entry.dtype);
  return fmt::format("{}{}{}{} {}", entry.pointer ? "@restrict " : "",
                     entry.written ? "" : "const ", type, entry.pointer ? "*" : "", entry.name);
}

std::string Signature::text(std::string_view separator) const {
  std::string list;
  for (const Entry& entry : entries_)
    list.append(list.empty() ? "" : separator) += declaration(entry);
  return list;
}

void Signature::check_names(const okl::Translation& translation) const {
  const okl::Routine& kernel = *translation.tree->kernel;
  for (std::size_t i = 0; i < std::max(entries_.size(), kernel.parameters.size()); ++i) {
    okl::Variable* given = i < kernel.parameters.size() ? kernel.parameters[i] : nullptr;
    if (given == nullptr || i == entries_.size() || given->name != entries_[i].name ||
        given->pointer != entries_[i].pointer) {
      refuse(given != nullptr ? given->place : kernel.place, "parameter ", i + 1,
             " differs from the runner's; write KERNEL_PARAMETERS, or: ", text(", "));
    }
    const auto writes = [&](const okl::Stage& stage) {
      return stage.writes.contains(given->memory);
    };
    if (given->pointer && !entries_[i].written &&
        (!given->type.is_const || std::ranges::any_of(translation.stages, writes))) {
      refuse(given->place, "'", given->name,
             "' is an input, so it is const and never written; else define it with in_out");
    }
  }
}

void Signature::check_types(const okl::Routine& kernel, std::span<const Parameter> compiled) const {
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    if (entries_[i].pointer ? compiled[i].type.dtype == entries_[i].dtype
                            : is_number(compiled[i].type))
      continue;
    refuse(kernel.parameters[i]->place, "this parameter is ", compiled[i].text(),
           ", and the runner's is ", declaration(entries_[i]));
  }
}

}  // namespace cistern::detail
