#include "cistern/memory/allocation.hpp"

#include "core/checked_math.hpp"
#include "memory/block.hpp"

namespace cistern {
namespace {

/// A block outside any pool.
class OwnedBlock final : public detail::Block {
 public:
  OwnedBlock(void* data, std::size_t size_bytes, Location location, std::function<void()> deleter)
      : Block(data, size_bytes, location), deleter_(std::move(deleter)) {}

 private:
  void dispose() noexcept override {
    uses().wait();
    if (deleter_) deleter_();
    delete this;
  }

  std::function<void()> deleter_;
};

Allocation allocate(Location location, std::size_t size_bytes) {
  if (size_bytes == 0) return Allocation::adopt(nullptr, 0, location, nullptr);
  void* data = detail::allocate_upstream(location, size_bytes);
  if (data == nullptr) detail::throw_out_of_memory(location, size_bytes);
  return Allocation::adopt(data, size_bytes, location,
                           [=] { detail::free_upstream(location, data, size_bytes); });
}

}  // namespace

Allocation::Allocation(Location location, std::size_t size_bytes)
    : Allocation(allocate(location, size_bytes)) {}

Allocation Allocation::adopt(void* data, std::size_t size_bytes, Location location,
                             std::function<void()> deleter) {
  if (data == nullptr && size_bytes != 0) {
    throw InvalidArgument("adopt: a null pointer cannot hold ", size_bytes, " bytes");
  }
  return Allocation(new OwnedBlock(data, size_bytes, location, std::move(deleter)));
}

Allocation::Allocation(detail::Block* block) noexcept : block_(block) {
  if (block_ != nullptr) block_->retain();
}

Allocation::~Allocation() {
  if (block_ != nullptr) block_->release();
}

void* Allocation::data() const { return block_ != nullptr ? block_->data() : nullptr; }

std::size_t Allocation::size_bytes() const { return block_ != nullptr ? block_->size_bytes() : 0; }

Location Allocation::location() const {
  return block_ != nullptr ? block_->location() : Location::host();
}

void detail::note_use(Block* block, StreamRef stream) {
  if (block == nullptr) return;
  detail::StreamState::of(stream).when_queued([block, held = block->hold()](StreamRef user) {
    block->uses().add(detail::StreamState::of(user));
  });
}

std::size_t detail::checked_bytes(std::size_t count, std::size_t element_bytes) {
  return multiply_add(count, element_bytes, 0, "allocate");
}

}  // namespace cistern
