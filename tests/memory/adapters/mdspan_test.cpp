#include <numeric>

#include "cistern/interop/cuda_mdspan.hpp"
#include "fixture.hpp"
#include "kernels.hpp"

namespace cistern::test {
namespace {

namespace md = cuda::std;
using testing::ElementsAre;

using Mdspans = EveryBackend;
using MdspansOf = EveryBackend;
CISTERN_ON_EVERY_BACKEND(Mdspans);
CISTERN_ON_EVERY_DEVICE(MdspansOf);

template <class Mdspan>
auto converting(const StridedView<int>& view) {
  return [view] { as_mdspan<Mdspan>(view); };
}

TEST_P(Mdspans, WorkWritesThroughAStridedOne) {
  Buffer<int> buffer = to_device(std::vector<int>(10, -1));
  const StridedView<int> whole(buffer.view(), Shape{2, 5});
  const CudaMdspan<int, 2> table = to_cuda_mdspan<2>(whole.slice(1, 0, 3, 2).transpose());
  if (on_gpu()) {
    launch_numbering(table, native(stream()));
  } else {
    for (std::size_t row = 0; row < table.extent(0); ++row) {
      for (std::size_t column = 0; column < table.extent(1); ++column) {
        table(row, column) = static_cast<int>(100 * row + column);
      }
    }
  }
  EXPECT_THAT(to_host(buffer), ElementsAre(0, -1, 100, -1, 200, 1, -1, 101, -1, 201));
}

TEST_P(Mdspans, KeepTheAddressExtentsAndStrides) {
  Buffer<int> pitched = pool().allocate<int>(Shape({3, 4}, {8, 1}), stream());
  const auto table = to_cuda_mdspan<2>(std::as_const(pitched));
  EXPECT_EQ(table.data_handle(), pitched.data());
  EXPECT_EQ(from_mdspan(table, device()).shape(), pitched.shape());
  EXPECT_EQ(from_mdspan(table, device()).location(), pitched.location());

  const auto list = to_cuda_mdspan<1>(pitched.view().slice(2, 5));
  EXPECT_EQ(list.data_handle(), pitched.data() + 2);
  EXPECT_EQ(list.extent(0), 5U);
  EXPECT_EQ(list.stride(0), 1U);
}

TEST_P(Mdspans, APartComesBackWithItsAllocationAndCanBeCopied) {
  std::vector<int> values(12);
  std::iota(values.begin(), values.end(), 0);
  Buffer<int> buffer = to_device(values);
  const md::mdspan<int, md::extents<int, 2, 3>, md::layout_left> part(buffer.data() + 4);

  const StridedView<int> view = from_mdspan(part, buffer.view());
  EXPECT_EQ(view.memory().allocation().id(), buffer.id());
  Buffer<int> rows = pool().allocate<int>({2, 3}, stream());
  copy(view, rows.strided(), stream());
  EXPECT_THAT(to_host(rows), ElementsAre(4, 6, 8, 5, 7, 9));

  for (const View<int> elsewhere : {buffer.view().slice(5, 7), buffer.view().slice(0, 4)}) {
    EXPECT_THAT([&] { from_mdspan(part, elsewhere); }, throws<InvalidArgument>("does not begin"));
  }
  EXPECT_THROW(from_mdspan(part, buffer.view().slice(0, 9)), InvalidArgument);
}

TEST_P(Mdspans, ATypeThatDoesNotFitTheShapeIsRefused) {
  using Rows = md::mdspan<int, md::extents<int, md::dynamic_extent, 3>>;
  using Columns = md::mdspan<int, md::dextents<int, 2>, md::layout_left>;
  using Narrow = md::mdspan<int, md::dextents<std::uint8_t, 2>>;
  Buffer<int> buffer = pool().allocate<int>({100, 3}, stream());
  const StridedView<int> view = buffer.strided();

  EXPECT_EQ(as_mdspan<Rows>(buffer).extent(0), 100);
  EXPECT_EQ(as_mdspan<Columns>(view.transpose()).stride(1), 3);
  EXPECT_THAT([&] { to_cuda_mdspan<3>(buffer); }, throws<InvalidArgument>("has rank 2, not 3"));
  EXPECT_THAT([&] { to_cuda_mdspan<2>(buffer.view()); }, throws<InvalidArgument>("rank 1, not 2"));
  EXPECT_THAT(converting<Rows>(view.slice(1, 0, 2)), throws<InvalidArgument>("the extent 3"));
  EXPECT_THAT(converting<Rows>(view.slice(0, 0, 9, 2)), throws<InvalidArgument>("layout_stride"));
  EXPECT_THAT(converting<Columns>(view), throws<InvalidArgument>("layout_stride"));
  EXPECT_THAT(converting<Narrow>(view), throws<InvalidArgument>("indices above 255"));
}

TEST_P(Mdspans, ElementsThatOverlapAreRefused) {
  Buffer<int> buffer = pool().allocate<int>(100, stream());
  for (const Shape& shape : {Shape({4, 3}, {0, 1}), Shape({4, 3}, {2, 1}), Shape({2, 2}, {1, 1})}) {
    EXPECT_THAT([&] { to_cuda_mdspan<2>(StridedView(buffer.view(), shape)); },
                throws<InvalidArgument>("overlap"));
  }
  EXPECT_EQ(to_cuda_mdspan<2>(StridedView(buffer.view(), Shape({1, 3}, {0, 1}))).size(), 3U);
}

TEST_P(Mdspans, AnEmptyOneGoesThereAndBack) {
  Buffer<int> buffer = pool().allocate<int>({4, 0}, stream());
  const auto none = to_cuda_mdspan<2>(buffer);
  EXPECT_EQ(none.size(), 0U);
  EXPECT_THAT(from_mdspan(none, buffer.view()).shape().extents(), ElementsAre(4, 0));
  EXPECT_EQ(to_cuda_mdspan<1>(View<int>()).size(), 0U);
}

TEST_P(MdspansOf, StagingMemoryAreTheHostsToWrite) {
  Buffer<int> buffer = pool().staging().allocate<int>({2, 3});
  to_cuda_mdspan<2>(std::as_const(buffer));
  EXPECT_EQ(buffer.state(), BufferState::Uninitialized);
  to_cuda_mdspan<2>(buffer)(1, 2) = 7;
  EXPECT_EQ(buffer.state(), BufferState::Valid);
  EXPECT_EQ(buffer.strided().at(1, 2), 7);
#ifdef __cpp_lib_mdspan
  EXPECT_EQ(to_mdspan<2>(buffer)[(std::array{1, 2})], 7);
  EXPECT_EQ(from_mdspan(to_mdspan<2>(buffer), buffer.view()).shape(), buffer.shape());
#endif
}

TEST_P(MdspansOf, DeviceMemoryNeedAnAddress) {
  Buffer<int> buffer = pool().allocate<int>(6, stream());
  if (GetParam() == DeviceKind::Vulkan) {
    EXPECT_THAT([&] { to_cuda_mdspan<1>(buffer); }, throws<InvalidArgument>("has no address"));
  } else {
    EXPECT_EQ(to_cuda_mdspan<1>(buffer).data_handle(), buffer.data());
  }
}

}  // namespace
}  // namespace cistern::test
