#pragma once

#include "jit/parameter.hpp"
#include "partition/runner/definition.hpp"

namespace cistern::detail {

/// What a runner's kernel declares, and what it is given to write its body with.
class Signature {
 public:
  Signature(const Definition& definition, const RunnerOptions& options);

  /// With `separator` between the parameters.
  std::string text(std::string_view separator) const;
  const std::string& preamble() const { return preamble_; }

  /// These throw `CompileError` if the kernel has declared something else.
  void check_names(const okl::Translation& translation) const;
  void check_types(const okl::Routine& kernel, std::span<const Parameter> compiled) const;

 private:
  struct Entry {
    std::string name;
    DType dtype;
    bool pointer = true;
    bool written = false;
  };

  std::string declaration(const Entry& entry) const;

  const DType real_type_;
  const DType int_type_;
  std::vector<Entry> entries_;
  std::string preamble_;
};

}  // namespace cistern::detail
