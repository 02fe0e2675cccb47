#include <set>

#include "cistern/core/counters.hpp"
#include "cistern/core/recording.hpp"
#include "cistern/memory/transfer.hpp"
#include "support/backends.hpp"
#include "support/sanitized.hpp"
#include "support/shapes.hpp"

namespace cistern::test {
namespace {

using Bytes = std::vector<std::uint8_t>;
using testing::ElementsAre;

template <std::size_t Size>
using Element = std::array<std::uint8_t, Size>;

Bytes noise(std::size_t size, std::size_t seed) {
  Bytes bytes(size);
  for (std::size_t i = 0; i < size; ++i) {
    bytes[i] = static_cast<std::uint8_t>((i + seed) * 0x9E3779B97F4A7C15 >> 56);
  }
  return bytes;
}

class StridedCopies : public EveryBackend {
 protected:
  /// Whether a copy changes the bytes that a naive loop does, and no others.
  template <std::size_t Size>
  bool copies(const Shape& from, const Shape& to, const Location& source, const Location& target,
              std::size_t misalignment = 0) {
    const Bytes input = noise(from.span() * Size, 1);
    Bytes expected = noise(misalignment + to.span() * Size + 16, 999);
    const Buffer<std::uint8_t> in(source, input.size());
    Buffer<std::uint8_t> out(target, expected.size());
    upload(input, in.share(), stream());
    upload(expected, out, stream());

    const View<std::uint8_t> room = out.view().slice(misalignment, to.span() * Size);
    copy(StridedView(in.view().reinterpret<const Element<Size>>(), from),
         StridedView(room.reinterpret<Element<Size>>(), to), stream());
    for (const Index& index : all_indices(from)) {
      std::copy_n(&input[offset_of(from, index) * Size], Size,
                  &expected[misalignment + offset_of(to, index) * Size]);
    }
    return download(out, stream()) == expected;
  }

  Location any_location() {
    return std::array{Location(device()), Location::staging_for(device()),
                      Location()}[between(0, 2)];
  }
};

TEST_P(StridedCopies, MatchANaiveLoopBetweenAnyLocations) {
  EXPECT_TRUE(rc::check([&] {
    const Index extents = any_extents(0);
    const Shape from = between(0, 3) == 0 ? any_strides(extents) : any_layout(extents);
    const Shape to = between(0, 3) == 0 && from.dense() ? from : any_layout(extents);
    const Location source = any_location();
    const Location target = any_location();
    const std::size_t misalignment = between(0, 1) * between(0, 16);
    switch (between(0, 4)) {
      case 0: RC_ASSERT(copies<1>(from, to, source, target, misalignment)); break;
      case 1: RC_ASSERT(copies<2>(from, to, source, target, misalignment)); break;
      case 2: RC_ASSERT(copies<3>(from, to, source, target, misalignment)); break;
      case 3: RC_ASSERT(copies<4>(from, to, source, target, misalignment)); break;
      default: RC_ASSERT(copies<16>(from, to, source, target, misalignment));
    }
  }));
}

TEST_P(StridedCopies, HandleImagesOfManyTiles) {
  // Under a sanitizer, Vulkan's validation takes a millisecond for each element that is copied
  // alone. A tenth of the rows still fill several commands.
  const std::size_t part = kSanitized && GetParam() == DeviceKind::Vulkan ? 10 : 1;
  const Shape image = {131 / part, 70};
  const Shape turned = Shape{70, 131 / part}.transpose();
  const Shape planar = Shape{3, 40 / part, 50}.transpose({1, 2, 0});
  const Shape matrices = {1500 / part, 3, 3};
  EXPECT_TRUE(copies<4>(image, turned, device(), device()));
  EXPECT_TRUE(copies<4>(turned, image, Location::host(), device()));
  EXPECT_TRUE(copies<4>(image, image.with_strides({128, 1}), Location::host(), device()));
  EXPECT_TRUE(copies<16>(image.with_strides({128, 1}), image, device(), Location::host()));
  EXPECT_TRUE(copies<4>(matrices, matrices.with_strides({9, 1, 3}), device(), device()));
  EXPECT_TRUE(copies<1>({40 / part, 50, 3}, planar, device(), device()));
  EXPECT_TRUE(copies<1>({3, 70001}, Shape({3, 70001}, {70016, 1}), device(), device()));
}

TEST_P(StridedCopies, GoRowByRowToAnotherDevice) {
  if (Device::all(DeviceKind::Vulkan).empty()) GTEST_SKIP() << "there is no Vulkan device";
  const Device other = Device::vulkan();
  const Stream there(other);
  Buffer<int> pitched(other, Shape({2, 2}, {5, 1}));
  const Buffer<int> dense = to_device<int>({1, 2, 3, 4});
  copy(dense, pitched, there);
  EXPECT_THAT(download(pitched, there), ElementsAre(1, 2, 3, 4));
}

TEST_P(StridedCopies, TakeTheHighestRank) {
  const Shape cube = {2, 2, 2, 2, 2, 2, 2, 2};
  EXPECT_TRUE(copies<3>(cube, cube.transpose(), device(), device()));
}

TEST_P(StridedCopies, RefuseExactlyTheOverlaps) {
  Buffer<std::uint16_t> memory(device(), 600);
  fill(memory.view().bytes(), std::byte{0}, stream());
  EXPECT_TRUE(rc::check([&] {
    const Index extents = any_extents(1);
    const StridedView from(memory.view().slice(between(0, 40), 500), any_strides(extents));
    const StridedView to(memory.view().slice(between(0, 40), 500),
                         between(0, 1) == 0 ? any_strides(extents) : from.shape());
    const auto places = [](const StridedView<std::uint16_t>& view) {
      std::set<std::size_t> all;
      for (std::size_t offset : all_offsets(view.shape())) {
        all.insert(view.memory().offset_bytes() / 2 + offset);
      }
      return all;
    };
    std::set<std::size_t> both = places(from);
    const std::size_t apart = both.size() + to.shape().size();
    both.merge(places(to));
    if (both.size() == apart) return copy(from, to, stream());
    RC_ASSERT_THROWS_AS(copy(from, to, stream()), InvalidArgument);
  }));
}

TEST_P(StridedCopies, GoBetweenThePartsOfOneImage) {
  Buffer<int> buffer = to_device<int>({1, 2, 0, 0, 3, 4, 0, 0});
  const StridedView image(buffer.view(), {2, 4});
  copy(image.slice(1, 0, 2).transpose(), image.slice(1, 2, 2), stream());
  EXPECT_THAT(to_host(buffer), ElementsAre(1, 2, 1, 3, 3, 4, 2, 4));
}

TEST_P(StridedCopies, SayWhatIsWrong) {
  Buffer<int> wide(device(), Shape{2, 3});
  Buffer<int> tall(device(), Shape{3, 2});
  EXPECT_THAT([&] { copy(wide, tall, stream()); }, throws<InvalidArgument>("6 as [3, 2]"));
  EXPECT_THAT([&] { copy(wide, wide, stream()); }, throws<InvalidArgument>("another buffer"));
  EXPECT_THAT(
      [&] {
        copy(wide, StridedView(tall.view(), Shape({2, 3}, {2, 1})), stream());
      },
      throws<InvalidArgument>("overlaps itself"));
  EXPECT_NO_THROW(copy(wide.strided().slice(0, 2, 0), tall.slice(0, 0), stream()));
}

TEST_P(StridedCopies, AreRecordedAndCountedAsOneTransfer) {
  Buffer<int> staged(Location::staging_for(device()), Shape{2, 3});
  Buffer<int> resident(device(), Shape{3, 2});
  const Recording turn =
      record(stream(), [&] { copy(staged.strided().transpose(), resident, stream()); });
  std::iota(staged.span().begin(), staged.span().end(), 1);
  const Counters before = counters();
  turn.replay(stream());
  EXPECT_EQ(counters() - before,
            (on_gpu() ? Counters{.bytes_uploaded = 24, .uploads = 1} : Counters{}));
  EXPECT_THAT(download(resident, stream()), ElementsAre(1, 4, 2, 5, 3, 6));
}

CISTERN_ON_EVERY_DEVICE(StridedCopies);

}  // namespace
}  // namespace cistern::test
