#include "cistern/core/shape.hpp"

#include "cistern/core/dtype.hpp"
#include "support/backends.hpp"

namespace cistern::test {
namespace {

TEST(Shapes, DenseIsRowMajor) {
  const Shape shape = {2, 3, 4};
  EXPECT_EQ(shape.rank(), 3U);
  EXPECT_EQ(shape.stride(0), 12U);
  EXPECT_EQ(shape.stride(2), 1U);
  EXPECT_EQ(shape.size(), 24U);
  EXPECT_EQ(shape.span(), 24U);
}

TEST(Shapes, SpanEndsAtTheLastElement) {
  EXPECT_EQ(Shape({5, 3}, {8, 1}).span(), 35U);
  EXPECT_EQ(Shape({0, 3}, {8, 1}).span(), 0U);
}

TEST(Shapes, RefusesWhatItCannotHold) {
  constexpr std::size_t kHuge = std::size_t{1} << 40;
  EXPECT_THAT([&] { Shape({kHuge, kHuge}); }, throws<InvalidArgument>("more than a size"));
  EXPECT_THAT([&] { Shape({kHuge}, {kHuge}); }, throws<InvalidArgument>("more than a size"));
  EXPECT_THAT([] { Shape({2, 2}, {1}); }, throws<InvalidArgument>("as many strides"));
  EXPECT_THAT([] { Shape({1, 1, 1, 1, 1, 1, 1, 1, 1}); }, throws<InvalidArgument>("9 axes"));
  EXPECT_THAT([] { Shape({2}).extent(1); }, throws<InvalidArgument>("no axis 1"));
}

TEST(DTypes, MatchTheirCppTypes) {
  EXPECT_EQ(name(dtype_of<float>()), "float32");
  EXPECT_EQ(name(dtype_of<std::uint16_t>()), "uint16");
  EXPECT_EQ(name(dtype_of<long long>()), "int64");
  EXPECT_EQ(size_bytes(dtype_of<double>()), sizeof(double));
  EXPECT_EQ(size_bytes(dtype_of<std::int8_t>()), 1U);
}

}  // namespace
}  // namespace cistern::test
