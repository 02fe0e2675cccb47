// Takes the place of the C library's memcpy. In rank $FAULT_RANK, it spoils the copies of 100,003
// bytes as $FAULT says.

#include <unistd.h>

#include <cstdlib>
#include <string_view>

// <cstring> may define memcpy itself.
extern "C" void* memmove(void* to, const void* from, std::size_t size) noexcept;

namespace {

std::string_view variable(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

}  // namespace

extern "C" void* memcpy(void* to, const void* from, std::size_t size) noexcept {
  if (size != 100'003 || variable("FAULT_RANK", "0") != variable("OMPI_COMM_WORLD_RANK", "0"))
    return memmove(to, from, size);
  static bool first = true;
  const std::string_view fault = variable("FAULT", "");
  if (fault == "once" && !first) return to;
  first = false;
  if (fault == "slow") usleep(200'000);
  memmove(to, from, size);
  if (fault == "flip") static_cast<unsigned char*>(to)[size - 1] ^= 1;
  return to;
}
