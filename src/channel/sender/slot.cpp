#include "channel/sender/slot.hpp"

#include "channel/layout_codec.hpp"
#include "memory/block.hpp"

namespace cistern::detail {
namespace {

class Alias final : public Block {
 public:
  explicit Alias(Allocation whole) : whole_(std::move(whole)) { stand_for(*Block::of(whole_)); }

 private:
  Allocation whole_;
};

Buffer<std::byte> alias_of(const Buffer<std::byte>& part) {
  Allocation alias = (new Alias(part.allocation()))->first_holder(Lifetime::External);
  const Buffer<std::byte> whole(std::move(alias), part.allocation().size_bytes());
  return whole.slice(part.view().offset_bytes(), part.size());
}

}  // namespace

void throw_oversized(std::size_t size_bytes, std::size_t slot_bytes) {
  throw InvalidArgument("loan: a frame of ", size_bytes, " bytes does not fit the channel's slots ",
                        "of ", slot_bytes, "; raise max_frame_bytes, or offer larger buffers");
}

Slot::Slot(Outbox& owner, std::uint32_t index, Buffer<std::byte> bytes,
           Control::Notes& shared_notes)
    : outbox(owner),
      source(std::move(bytes)),
      memory(alias_of(source)),
      uses(Block::of(memory.allocation())->uses()),
      notes(shared_notes),
      header{.slot = index} {
  frame = memory;
}

void Slot::describe(const FrameLayout& arrays) {
  require_fit(arrays.size_bytes(), memory.size());
  header.layout_bytes = static_cast<std::uint16_t>(encode_layout(arrays, notes.layout));
  set_size(arrays.size_bytes());
  header.element = 0;
  layout = arrays;
}

}  // namespace cistern::detail
