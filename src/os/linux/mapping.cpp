#include "os/mapping.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>

#include "os/linux/descriptor.hpp"
#include "os/linux/huge_size_flag.hpp"
#include "os/linux/kernel_files.hpp"

namespace cistern::os {
namespace {

// Advice of Linux 5.14 and 6.1, which older headers lack and older kernels answer with EINVAL.
constexpr int kPopulateRead = 22;
constexpr int kPopulateWrite = 23;
constexpr int kCollapse = 25;

constexpr int kCollapseAttempts = 3;

void* map(void* address, std::size_t size_bytes, int access, int flags, Handle file = -1) {
  void* mapped = mmap(address, size_bytes, access, flags, static_cast<int>(file), 0);
  if (mapped == MAP_FAILED) throw_error(errno);
  return mapped;
}

int flags_for(PageKind kind, bool shared) {
  if (shared) return MAP_SHARED;
  if (kind != PageKind::Reserved) return MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  return MAP_PRIVATE | MAP_ANONYMOUS | MAP_HUGETLB | huge_size_flag();
}

/// A fault inside a system call is an error, and no signal.
bool write_zeros(std::byte* to, std::size_t size_bytes) {
  const Descriptor zeros(open("/dev/zero", O_RDONLY | O_CLOEXEC));
  for (std::size_t done = 0; done < size_bytes;) {
    const ssize_t count = read(zeros.get(), to + done, size_bytes - done);
    if (count <= 0) return false;
    done += count;
  }
  return true;
}

std::size_t transparent_huge_bytes(void* start) {
  const std::string all = '\n' + text_of("/proc/self/smaps");
  const std::size_t at =
      all.find(fmt::format("\n{:08x}-", reinterpret_cast<std::uintptr_t>(start)));
  if (at == std::string::npos) return 0;
  const std::string_view entry = std::string_view(all).substr(at);
  return number_after("AnonHugePages:", entry).value_or(0) +
         number_after("ShmemPmdMapped:", entry).value_or(0);
}

}  // namespace

std::size_t page_bytes(PageKind kind) {
  if (kind == PageKind::Normal) return getpagesize();
  static const std::size_t huge =
      number_in(text_of("/sys/kernel/mm/transparent_hugepage/hpage_pmd_size")).value_or(2 << 20);
  return huge;
}

std::string huge_pages_advice(std::size_t count) {
  return fmt::format(
      "too few are reserved, and the kernel gave no transparent ones; raise vm.nr_hugepages by {}, "
      "enable /sys/kernel/mm/transparent_hugepage",
      count);
}

Mapping::Mapping(std::size_t size_bytes, PageKind kind, std::optional<Handle> file,
                 std::optional<int> /*node*/)
    : size_bytes_(size_bytes) {
  constexpr int kAccess = PROT_READ | PROT_WRITE;
  const int flags = flags_for(kind, file.has_value());
  if (kind != PageKind::Transparent) {
    data_ = map(nullptr, size_bytes, kAccess, flags, file.value_or(-1));
    range_ = {data_, {size_bytes}};
    return;
  }
  // The margins align it, and keep the kernel from counting it together with a neighbour.
  const std::size_t huge = page_bytes(kind);
  const std::size_t range_bytes = size_bytes + 2 * huge;
  range_ = {map(nullptr, range_bytes, PROT_NONE, flags_for(kind, false)), {range_bytes}};
  const std::size_t margin = huge - reinterpret_cast<std::uintptr_t>(range_.get()) % huge;
  data_ = map(static_cast<std::byte*>(range_.get()) + margin, size_bytes, kAccess,
              flags | MAP_FIXED, file.value_or(-1));
  prefer_huge_pages();
}

void Mapping::Unmap::operator()(void* start) const noexcept { munmap(start, size_bytes); }

void Mapping::prefer_huge_pages() { madvise(data_, size_bytes_, MADV_HUGEPAGE); }

bool Mapping::populate() {
  if (madvise(data_, size_bytes_, kPopulateWrite) == 0) return true;
  return errno == EINVAL && write_zeros(static_cast<std::byte*>(data_), size_bytes_);
}

bool Mapping::join_huge_pages() {
  // Success means that every page is huge, unlike that of MADV_HUGEPAGE.
  for (int attempt = 0; attempt < kCollapseAttempts; ++attempt) {
    if (madvise(data_, size_bytes_, kCollapse) == 0) return true;
    if (errno != EAGAIN) break;
  }
  madvise(data_, size_bytes_, kPopulateRead);  // Only pages that this process has met are counted.
  return transparent_huge_bytes(data_) == size_bytes_;
}

void forbid_writes(void* start, std::size_t size_bytes) noexcept {
  mprotect(start, size_bytes, PROT_READ);
}

}  // namespace cistern::os
