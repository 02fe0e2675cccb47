#include "core/fault.hpp"

#include <fmt/core.h>

#include "cistern/core/error.hpp"

namespace cistern::detail {

std::exception_ptr to_exception(const Fault& fault) {
  if (fault.message == nullptr) return nullptr;
  const std::string text = fmt::format(fmt::runtime(fault.message), fmt::arg("value", fault.value),
                                       fmt::arg("limit", fault.limit));
  if (fault.kind == Fault::Kind::InvalidData) return std::make_exception_ptr(InvalidData(text));
  return std::make_exception_ptr(CapacityExceeded(text));
}

void throw_if_set(const Fault& fault) {
  if (fault.message != nullptr) std::rethrow_exception(to_exception(fault));
}

}  // namespace cistern::detail
