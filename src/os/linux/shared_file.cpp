#include "os/shared_file.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "os/linux/descriptor.hpp"
#include "os/linux/huge_size_flag.hpp"

namespace cistern::os {
namespace {

/// A file that could shrink would let one holder kill the others with SIGBUS.
constexpr int kFixedSize = F_SEAL_SHRINK | F_SEAL_GROW;
constexpr int kReadOnly = F_SEAL_WRITE | F_SEAL_FUTURE_WRITE;

}  // namespace

std::size_t largest_file_bytes() {
  rlimit largest{};
  getrlimit(RLIMIT_FSIZE, &largest);
  return largest.rlim_cur;
}

Handle make_shared_file(std::size_t size_bytes, PageKind kind, std::optional<int> /*node*/) {
  if (size_bytes > largest_file_bytes()) throw_error(EFBIG);  // The kernel would send SIGXFSZ.

  const unsigned huge = kind == PageKind::Reserved ? MFD_HUGETLB | huge_size_flag() : 0;
  Descriptor file(
      system_call([&] { return memfd_create("cistern", MFD_CLOEXEC | MFD_ALLOW_SEALING | huge); }));
  system_call([&] { return ftruncate(file.get(), static_cast<off_t>(size_bytes)); });
  system_call([&] { return fcntl(file.get(), F_ADD_SEALS, kFixedSize | F_SEAL_SEAL); });
  return file.release();
}

std::optional<SharedFileInfo> inspect_shared_file(Handle handle) {
  const int file = static_cast<int>(handle);
  const int seals = fcntl(file, F_GET_SEALS);
  if (seals < 0 || (seals & (kFixedSize | kReadOnly)) != kFixedSize) return std::nullopt;
  if ((fcntl(file, F_GETFL) & O_ACCMODE) != O_RDWR) return std::nullopt;
  struct stat status {};
  struct statfs system {};
  if (fstat(file, &status) != 0 || fstatfs(file, &system) != 0) return std::nullopt;
  return SharedFileInfo{static_cast<std::size_t>(status.st_size), system.f_type == HUGETLBFS_MAGIC};
}

}  // namespace cistern::os
