#include "core/fault.hpp"

#include <fmt/core.h>

#include "cistern/core/error.hpp"

namespace cistern::detail {

void throw_if_set(const Fault& fault) {
  if (fault.message == nullptr) return;
  const std::string text = fmt::format(fmt::runtime(fault.message), fmt::arg("value", fault.value),
                                       fmt::arg("limit", fault.limit));
  if (fault.kind == Fault::Kind::InvalidData) throw InvalidData(text);
  throw CapacityExceeded(text);
}

}  // namespace cistern::detail
