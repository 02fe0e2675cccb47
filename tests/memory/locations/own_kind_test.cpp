#include "cistern/core/allocation_errors.hpp"
#include "cistern/memory/sharing.hpp"
#include "support/memory_kinds.hpp"

namespace cistern::test {
namespace {

constexpr std::size_t kSize = 10'000;

/// A user's kind that cannot be exported.
class VectorMemory : public Memory {
 public:
  explicit VectorMemory(bool& freed) : freed_(freed) {}
  ~VectorMemory() override { freed_ = true; }

  void* data() const override { return bytes_.data(); }
  std::size_t size_bytes() const override { return bytes_.size(); }
  Location location() const override { return Location::host(); }

 private:
  mutable std::vector<std::byte> bytes_ = std::vector<std::byte>(kSize);
  bool& freed_;
};

TEST(OwnKind, IsUsedLikeAnyOtherAndFreedByItsLastHolder) {
  bool freed = false;
  Allocation memory(std::make_unique<VectorMemory>(freed));
  EXPECT_NE(dynamic_cast<VectorMemory*>(memory.memory()), nullptr);
  write_pattern(memory, 4);
  EXPECT_THROW(export_memory(memory), ExternalMemoryNotSupported);

  Allocation last = memory;
  memory = {};
  EXPECT_TRUE(holds_pattern(last, 4));
  EXPECT_FALSE(freed);
  last = {};
  EXPECT_TRUE(freed);
}

}  // namespace
}  // namespace cistern::test
