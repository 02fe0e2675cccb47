#include "support/memory_kinds.hpp"

#include <algorithm>
#include <numeric>

namespace cistern::test {
namespace {

constexpr Location kPlain;
const Location kShareable = kPlain.with_sharing();

std::vector<std::uint8_t> pattern(std::size_t size, std::uint8_t seed) {
  std::vector<std::uint8_t> bytes(size);
  constexpr std::size_t kPeriod = 251;  // A prime, so that pages differ from one another.
  std::iota(bytes.data(), bytes.data() + std::min(size, kPeriod), seed);
  // A sanitizer checks a block far faster than each of its bytes.
  for (std::size_t done = kPeriod; done < size; done *= 2) {
    std::copy_n(bytes.data(), std::min(done, size - done), bytes.data() + done);
  }
  return bytes;
}

/// A GPU copies all that it can reach, pinned memory too.
void copy_now(View<const std::uint8_t> from, View<std::uint8_t> to, const Location& location) {
  const Stream stream(location.pinned ? Device::cuda() : location.device);
  copy(from, to, stream);
  stream.wait();
}

}  // namespace

Location MemoryKind::location() const {
  Location location = properties;
  location.device = Device::parse(name(api));
  return location;
}

Location MemoryKind::import_location() const {
  Location mapped = location().with_huge_pages(HugePages::No);
  mapped.numa_node.reset();
  return mapped;
}

std::ostream& operator<<(std::ostream& out, const MemoryKind& kind) {
  const Location& has = kind.properties;
  out << (has.pinned ? "cuda_pinned" : name(kind.api));
  if (has.host_access == HostAccess::Visible) out << "_visible";
  if (has.host_access == HostAccess::Cached) out << "_cached";
  if (has.shareable) out << "_shareable";
  if (has.huge_pages != HugePages::No) out << "_huge";
  if (has.numa_node) out << "_numa";
  return out;
}

std::vector<MemoryKind> every_kind() {
  std::vector<MemoryKind> kinds;
  for (const Location& sharing : {kPlain, kShareable}) {
    for (const Location& pinning : {sharing, sharing.with_pinning()}) {
      for (const Location& pages : {pinning, pinning.with_huge_pages()}) {
        kinds.push_back({DeviceKind::Cpu, pages});
        kinds.push_back({DeviceKind::Cpu, pages.with_numa_node(0)});
      }
    }
    kinds.push_back({DeviceKind::Cuda, sharing});
    for (const HostAccess access : {HostAccess::None, HostAccess::Visible, HostAccess::Cached}) {
      kinds.push_back({DeviceKind::Vulkan, sharing.with_host_access(access)});
    }
  }
  return kinds;
}

std::vector<MemoryKind> shareable_kinds() {
  return {{DeviceKind::Cpu, kShareable},
          {DeviceKind::Cpu, kShareable.with_huge_pages().with_numa_node(0)},
          {DeviceKind::Cpu, kShareable.with_pinning()},
          {DeviceKind::Cuda, kShareable},
          {DeviceKind::Vulkan, kShareable},
          {DeviceKind::Vulkan, kShareable.with_host_access(HostAccess::Cached)}};
}

void EveryKind::SetUp() {
  try {
    const Allocation probe(location(), 1);
  } catch (const Unavailable& reason) {
    GTEST_SKIP() << reason.what();
  }
}

void write_pattern(const Allocation& memory, std::uint8_t seed) {
  const std::vector<std::uint8_t> bytes = pattern(memory.size_bytes(), seed);
  Buffer<std::uint8_t> whole(memory, bytes.size());
  copy_now(host_view(bytes), whole.view(), memory.location());
}

bool holds_pattern(const Allocation& memory, std::uint8_t seed) {
  std::vector<std::uint8_t> bytes(memory.size_bytes());
  const Buffer<std::uint8_t> whole(memory, bytes.size());
  copy_now(whole.view(), host_view(bytes), memory.location());
  return bytes == pattern(bytes.size(), seed);
}

}  // namespace cistern::test
