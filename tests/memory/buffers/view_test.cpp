#include <rapidcheck.h>

#include "cistern/memory/strided_view.hpp"
#include "support/backends.hpp"
#include "support/shapes.hpp"

namespace cistern::test {
namespace {

TEST(Views, SliceWithinBounds) {
  std::vector<int> values = {1, 2, 3, 4};
  const View<const int> view = host_view(values);
  EXPECT_THAT(view.slice(1, 2).span(), testing::ElementsAre(2, 3));
  EXPECT_TRUE(view.slice(4, 0).empty());
  EXPECT_THAT([&] { view.slice(3, 2); }, throws<InvalidArgument>("reach past a view of 4"));
  EXPECT_THAT([&] { view.slice(1, SIZE_MAX); }, throws<InvalidArgument>("reach past"));
}

TEST(Views, ChangeTypeOnlyToWholeAlignedElements) {
  std::vector<std::uint32_t> values(4);
  const View<std::byte> bytes = host_view(values).bytes();
  EXPECT_EQ(bytes.reinterpret<std::uint16_t>().size(), 8U);
  EXPECT_THAT([&] { bytes.slice(0, 6).reinterpret<float>(); },
              throws<InvalidArgument>("not whole"));
  EXPECT_THAT([&] { bytes.slice(1, 4).reinterpret<float>(); },
              throws<InvalidArgument>("aligned to 4"));
}

TEST(Views, RefuseANullAddress) {
  EXPECT_THAT([] { View<int>(nullptr, 1, Location::host()); }, throws<InvalidArgument>("null"));
}

TEST(Views, NameTheSameBytesAsPointerArithmetic) {
  std::vector<std::uint64_t> memory(16);
  const View<std::byte> whole = host_view(memory).bytes();
  EXPECT_TRUE(rc::check([&] {
    const std::size_t offset = between(0, 128);
    const std::size_t count = between(0, 128 - offset);
    const View<std::byte> part = whole.slice(offset, count);
    if (offset % 2 != 0 || count % 2 != 0) {
      RC_ASSERT_THROWS_AS(part.reinterpret<Float16>(), InvalidArgument);
      return;
    }
    const std::size_t skipped = between(0, count / 2);
    const View<std::byte> rest =
        part.reinterpret<Float16>().slice(skipped, count / 2 - skipped).bytes();
    RC_ASSERT(rest.offset_bytes() == offset + 2 * skipped);
    RC_ASSERT(rest.size() == count - 2 * skipped);
    RC_ASSERT(rest.data() - whole.data() == static_cast<std::ptrdiff_t>(rest.offset_bytes()));
  }));
}

TEST(StridedViews, RefuseWhatIsNotThere) {
  std::vector<int> values(12);
  const StridedView image(host_view(values), {3, 4});
  EXPECT_THAT(
      [&] {
        StridedView(host_view(values), image.shape().with_strides({5, 1}));
      },
      throws<InvalidArgument>("spans 14 elements, but the memory has 12"));
  EXPECT_THAT([&] { image.at(0, 4); }, throws<InvalidArgument>("no element [0, 4] in [3, 4]"));
  EXPECT_THAT([&] { image.at(-1, 0); }, throws<InvalidArgument>("no element"));
  EXPECT_THAT([&] { image.at(1); }, throws<InvalidArgument>("no element [1]"));
  EXPECT_THAT([&] { image.slice(1, 1, 3, 2); }, throws<InvalidArgument>("reach past axis 1"));
  EXPECT_THAT([&] { image.slice(1, 1, SIZE_MAX); }, throws<InvalidArgument>("reach past"));
  EXPECT_THAT([&] { image.slice(0, 0, 1, 0); }, throws<InvalidArgument>("at least 1"));
  EXPECT_THAT([&] { image.slice(2, 0, 1); }, throws<InvalidArgument>("no axis 2"));
  EXPECT_THAT([&] { image.slice(1, 0, 3).flatten(); }, throws<InvalidArgument>("not dense"));
  EXPECT_TRUE(image.slice(0, 3, 0).flatten().empty());
  EXPECT_EQ(image.slice(0, 1, 2).flatten().data(), &values[4]);
}

TEST(StridedViews, SlicesAndTransposesRenameElements) {
  EXPECT_TRUE(rc::check([] {
    const Shape shape = any_strides(any_extents(1));
    std::vector<int> values(shape.span());
    const StridedView<const int> whole(host_view(values), shape);
    const std::size_t axis = between(0, shape.rank() - 1);
    const std::size_t offset = between(0, shape.extent(axis) - 1);
    const std::size_t step = between(1, 3);
    const std::size_t count = between(0, (shape.extent(axis) - offset - 1) / step + 1);
    const Index order = any_order(shape.rank());

    const StridedView<const int> part = whole.slice(axis, offset, count, step).transpose(order);
    RC_ASSERT(part.shape().size() == shape.size() / shape.extent(axis) * count);
    for (const Index& index : all_indices(part.shape())) {
      Index original(index.size());
      for (std::size_t i = 0; i < index.size(); ++i) original[order[i]] = index[i];
      original[axis] = offset + original[axis] * step;
      RC_ASSERT(&part.at(index) == &values[offset_of(shape, original)]);
    }
  }));
}

TEST(AnyViews, EndAtTheLastElementAndNeverPastTheMemory) {
  const std::vector<float> values(12);
  EXPECT_EQ(AnyView(host_view(values), Shape({3, 3}, {4, 1})).bytes().size(), 44U);
  EXPECT_THAT(
      [&] {
        AnyView(host_view(values), Shape({3, 3}, {5, 1}));
      },
      throws<InvalidArgument>("spans 52 bytes, but the memory has 48"));
}

TEST(AnyViews, CountWholeRecords) {
  const std::vector<std::byte> bytes(30);
  const std::vector<Field> fields = {{"range", DType::Float32, 1}};
  EXPECT_EQ(AnyView(host_view(bytes), ElementType(fields, 5)).shape().extent(0), 6U);
  EXPECT_THAT([&] { AnyView(host_view(bytes), ElementType(fields, 8)); },
              throws<InvalidArgument>("check the stride"));
}

TEST(ElementTypes, OfAStructAreRecordsWithoutFields) {
  const ElementType type = ElementType::of<const std::array<float, 3>>();
  EXPECT_EQ(type.size_bytes(), 12U);
  EXPECT_FALSE(type.dtype());
  EXPECT_TRUE(type.fields().empty());
}

TEST(ElementTypes, RefuseFieldsThatDoNotFit) {
  const Field x = {"x", DType::Float64, 4};
  EXPECT_THAT([&] { ElementType({x}, 8); }, throws<InvalidArgument>("field 'x'"));
  EXPECT_THAT([&] { ElementType({x, x}, 16); }, throws<InvalidArgument>("two fields"));
  EXPECT_THAT([&] { ElementType({}, 0); }, throws<InvalidArgument>("at least one byte"));
  EXPECT_EQ(ElementType({}, 16).size_bytes(), 16U);
}

}  // namespace
}  // namespace cistern::test
