#include "memory/vulkan/external_handle.hpp"

#include "cistern/core/error.hpp"

namespace cistern::detail::vulkan {

void check_driver(const Context& context, const Uuid& driver_uuid) {
  const Uuid& own = context.gpu().properties.driver_uuid;
  if (own != driver_uuid) {
    throw InvalidArgument("import: the handle is of Vulkan driver ", driver_uuid, ", but ",
                          context.device(), " has ", own, "; use one driver in both processes");
  }
}

}  // namespace cistern::detail::vulkan
