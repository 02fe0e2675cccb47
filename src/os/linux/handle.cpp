#include "os/handle.hpp"

#include <fcntl.h>

#include "os/linux/descriptor.hpp"

namespace cistern::os {

Handle duplicate_handle(Handle handle) {
  return system_call([&] { return fcntl(static_cast<int>(handle), F_DUPFD_CLOEXEC, 0); });
}

bool handles_are_descriptors() { return true; }

bool has_room_for_handles(int count) {
  if (count == 0) return true;
  const Descriptor probe(open("/", O_PATH | O_CLOEXEC));
  return probe.valid() ? has_room_for_handles(count - 1) : errno != EMFILE;
}

void close_handle(Handle handle) noexcept { close(static_cast<int>(handle)); }

}  // namespace cistern::os
