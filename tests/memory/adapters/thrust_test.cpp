#include <algorithm>
#include <numeric>
#include <random>

#include "cistern/core/counters.hpp"
#include "fixture.hpp"
#include "kernels.hpp"

namespace cistern::test {
namespace {

class Thrust : public EveryBackend {
 protected:
  static std::vector<int> ascending() {
    std::vector<int> values(20'000);
    std::iota(values.begin(), values.end(), 0);
    return values;
  }

  Buffer<int> shuffled() {
    std::vector<int> values = ascending();
    std::ranges::shuffle(values, std::mt19937(1));
    return to_device(values);
  }
};
CISTERN_ON_CUDA(Thrust);

TEST_P(Thrust, AWarmSortTakesNothingFromTheDriver) {
  const CudaResource resource(pool());
  Buffer<int> first = shuffled();
  Buffer<int> second = shuffled();
  Buffer<int> third = shuffled();

  const Counters cold = counters();
  thrust_sort(first, resource, native(stream()), true);
  const Counters warm = counters();
  EXPECT_GT((warm - cold).driver_allocations, 0U);

  const std::uint64_t reuses = pool().stats().reuses;
  thrust_sort(second, resource, native(stream()), false);
  thrust_sort(third, resource, native(stream()), true);
  EXPECT_EQ(counters() - warm, Counters{});
  EXPECT_GE(pool().stats().reuses, reuses + 2);
  EXPECT_EQ(pool().stats().buffers, 3U);
  for (const Buffer<int>* keys : {&first, &second, &third}) EXPECT_EQ(to_host(*keys), ascending());
}

TEST_P(Thrust, VectorsGrowAndAreCopiedMovedAndSwapped) {
  std::vector<int> expected = ascending();
  expected.insert(expected.end(), {7, 7});
  for (cudaStream_t on : {cudaStream_t{}, native(stream())}) {
    const VectorReport report = through_vectors(ascending(), pool(), on);
    EXPECT_EQ(report.values, expected);
    EXPECT_EQ(report.buffers, 2U);
    EXPECT_EQ(pool().stats().buffers, 0U);
  }
}

TEST_P(Thrust, AVectorIsFilledOnlyAfterTheEarlierWorkOnItsBlock) {
  constexpr std::size_t kSize = 1000;
  const CudaResource resource(pool());
  new_sevens(kSize, resource, native(stream()));  // Loading a kernel may wait for every stream.

  Buffer<int> earlier = pool().allocate<int>(kSize, stream());
  dawdle(stream());
  fill(earlier.view().bytes(), std::byte{0}, stream());
  earlier.release();
  EXPECT_EQ(new_sevens(kSize, resource, native(stream())), std::vector<int>(kSize, 7));
  EXPECT_EQ(pool().stats().upstream_allocations, 1U);
}

}  // namespace
}  // namespace cistern::test
