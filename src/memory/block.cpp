#include "memory/block.hpp"

#include <ostream>

#include "cistern/core/error.hpp"
#include "core/backend.hpp"
#include "core/counting.hpp"

namespace cistern {

std::ostream& operator<<(std::ostream& out, Location location) {
  if (!location.on_host()) return out << "the memory of " << location.device;
  return out << (location.pinned ? "pinned host memory" : "host memory");
}

namespace detail {
namespace {

Backend& backend_for(Location location) {
  return location.pinned ? cuda_backend() : backend_of(location.device);
}

}  // namespace

void* allocate_upstream(Location location, std::size_t size_bytes) {
  if (location.pinned && !location.on_host()) {
    throw InvalidArgument("allocate: only host memory can be pinned, not that of ",
                          location.device);
  }
  void* data = backend_for(location).allocate(location.device, size_bytes);
  if (data != nullptr) count_driver_allocation();
  return data;
}

void free_upstream(Location location, void* data, std::size_t size_bytes) noexcept {
  backend_for(location).deallocate(location.device, data, size_bytes);
}

void throw_out_of_memory(Location location, std::size_t size_bytes) {
  throw OutOfMemory("allocate: ", location, " has no room for ", size_bytes,
                    " bytes; release buffers, trim pools or ask for less");
}

}  // namespace detail
}  // namespace cistern
