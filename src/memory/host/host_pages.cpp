#include "memory/host/host_pages.hpp"

#include <system_error>

#include "cistern/core/allocation_errors.hpp"
#include "core/checked_math.hpp"
#include "memory/host/room.hpp"
#include "os/numa.hpp"
#include "os/shared_file.hpp"

namespace cistern::detail {
namespace {

using os::PageKind;

[[noreturn]] void throw_explained(const std::system_error& error, const char* operation,
                                  std::size_t size_bytes) {
  if (error.code() == std::errc::not_enough_memory) throw CpuOutOfMemory(size_bytes);
  if (error.code() == std::errc::too_many_files_open) {
    throw IoError(operation, ": shareable host memory keeps a handle, and the process may have no ",
                  "more; release some or raise the limit (ulimit -n)");
  }
  if (error.code() == std::errc::file_too_large) {
    throw IoError(operation, ": shareable host memory is a file, and ", size_bytes,
                  " bytes exceed the limit on those; raise it (ulimit -f)");
  }
  throw Unavailable(operation, ": the system refuses to map ", size_bytes, " bytes (",
                    error.code().message(), "); check what the process's sandbox allows");
}

void bind(const os::Mapping& mapping, int node) {
  try {
    if (!os::bind_to_numa_node(mapping.data(), mapping.size_bytes(), node)) {
      throw NumaNodeNotFound(node, os::highest_numa_node());
    }
  } catch (const std::system_error& error) {
    throw Unavailable("allocate: this process may not bind memory to NUMA node ", node,
                      " (mbind: ", error.code().message(),
                      "); give its container the capability SYS_NICE, or ",
                      "leave numa_node unset");
  }
}

/// Bound before any page is touched, since a page stays where it was first put.
HostPages map_untouched(const Location& location, std::size_t size_bytes, PageKind kind) {
  const std::size_t whole_bytes = round_up(size_bytes, os::page_bytes(kind));
  NativeHandle file(location.shareable ? os::make_shared_file(whole_bytes, kind, location.numa_node)
                                       : -1);
  os::Mapping mapping(whole_bytes, kind, file.valid() ? std::optional(file.get()) : std::nullopt,
                      location.numa_node);
  if (location.numa_node) bind(mapping, *location.numa_node);
  return {std::move(file), std::move(mapping)};
}

HostPages normal_pages(const Location& location, std::size_t size_bytes) {
  check_room(location, size_bytes);
  HostPages pages = map_untouched(location, size_bytes, PageKind::Normal);
  if (size_bytes >= kLargeBytes) pages.mapping.prefer_huge_pages();
  return pages;
}

std::optional<HostPages> reserved_pages(const Location& location, std::size_t size_bytes) {
  try {
    HostPages pages = map_untouched(location, size_bytes, PageKind::Reserved);
    // The reservation ignores nodes and containers' limits, so only touching proves it.
    if (!pages.mapping.populate()) return std::nullopt;
    pages.kind = Pages::Hugetlb;
    return pages;
  } catch (const std::system_error&) {
    return std::nullopt;  // Too few are reserved. Any other cause comes up again in the next try.
  }
}

HostPages huge_pages(const Location& location, std::size_t size_bytes) {
  if (std::optional<HostPages> reserved = reserved_pages(location, size_bytes))
    return std::move(*reserved);
  check_room(location, size_bytes);
  HostPages pages = map_untouched(location, size_bytes, PageKind::Transparent);
  if (!pages.mapping.populate()) throw CpuOutOfMemory(size_bytes);
  if (pages.mapping.join_huge_pages()) {
    pages.kind = Pages::Transparent;
  } else if (location.huge_pages == HugePages::Required) {
    const std::size_t count = pages.mapping.size_bytes() / os::page_bytes(PageKind::Reserved);
    throw HugePagesUnavailable(size_bytes,
                               os::huge_pages_advice(count) + ", or ask for HugePages::Preferred");
  }
  return pages;
}

/// Checks the handle against its descriptor, and tells how to map it.
PageKind checked_kind(const ExportedMemory& exported) {
  const std::optional<os::SharedFileInfo> file = os::inspect_shared_file(exported.handle.get());
  if (!file) {
    throw InvalidArgument("import: the handle is not writable host memory that is sealed against ",
                          "shrinking and growing; pass the handle that came with the descriptor");
  }
  if (file->size_bytes != exported.descriptor.allocation_bytes) {
    throw InvalidArgument("import: the descriptor is of ", exported.descriptor.allocation_bytes,
                          " bytes, but the handle holds ", file->size_bytes,
                          "; pass the handle that came with the descriptor");
  }
  if (file->reserved_pages) return PageKind::Reserved;
  return exported.descriptor.pages == Pages::Transparent ? PageKind::Transparent : PageKind::Normal;
}

}  // namespace

HostPages make_pages(const Location& location, std::size_t size_bytes) {
  try {
    return location.huge_pages == HugePages::No ? normal_pages(location, size_bytes)
                                                : huge_pages(location, size_bytes);
  } catch (const std::system_error& error) {
    throw_explained(error, "allocate", size_bytes);
  }
}

HostPages open_pages(const ExportedMemory& exported) {
  const PageKind kind = checked_kind(exported);
  const std::size_t size_bytes = exported.descriptor.allocation_bytes;
  try {
    HostPages pages{exported.handle.duplicate(),
                    os::Mapping(size_bytes, kind, exported.handle.get())};
    if (kind == PageKind::Reserved) pages.kind = Pages::Hugetlb;
    if (kind == PageKind::Transparent && pages.mapping.join_huge_pages())
      pages.kind = Pages::Transparent;
    return pages;
  } catch (const std::system_error& error) {
    throw_explained(error, "import", size_bytes);
  }
}

}  // namespace cistern::detail
