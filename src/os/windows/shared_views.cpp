#include "os/windows/shared_views.hpp"

#include <functional>
#include <map>
#include <mutex>

namespace cistern::os {
namespace {

struct SharedViews {
  struct View {
    std::size_t size_bytes;
    std::uint64_t file;
  };

  /// Never destroyed, since static objects may own views.
  static SharedViews& get() {
    static auto* const views = new SharedViews;
    return *views;
  }

  std::mutex mutex;
  std::map<const void*, View, std::greater<>> by_start;
};

}  // namespace

void add_shared_view(const void* start, std::size_t size_bytes, std::uint64_t file) {
  SharedViews& views = SharedViews::get();
  const std::lock_guard lock(views.mutex);
  views.by_start[start] = {size_bytes, file};
}

bool remove_shared_view(const void* start) noexcept {
  SharedViews& views = SharedViews::get();
  const std::lock_guard lock(views.mutex);
  return views.by_start.erase(start) != 0;
}

std::optional<SharedPlace> shared_place_of(const void* address) noexcept {
  SharedViews& views = SharedViews::get();
  const std::lock_guard lock(views.mutex);
  const auto below = views.by_start.lower_bound(address);
  if (below == views.by_start.end()) return std::nullopt;
  const std::size_t offset_bytes =
      reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(below->first);
  if (offset_bytes >= below->second.size_bytes) return std::nullopt;
  return SharedPlace{below->second.file, offset_bytes};
}

}  // namespace cistern::os
