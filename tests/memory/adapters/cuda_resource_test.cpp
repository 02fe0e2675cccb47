#include "cistern/interop/cuda_resource.hpp"

#include <algorithm>
#include <array>

#include "cistern/core/counters.hpp"
#include "fixture.hpp"
#include "support/gate.hpp"

namespace cistern::test {
namespace {

using testing::Each;

constexpr std::size_t kLoanBytes = 1 << 16;

class CudaResources : public EveryBackend {
 protected:
  /// As a stranger would: the pool learns nothing of it.
  static void paint(void* address, int value, cudaStream_t on) {
    ASSERT_EQ(cudaMemsetAsync(address, value, kLoanBytes, on), cudaSuccess);
  }

  std::vector<std::uint8_t> content(void* address) {
    return to_host(View(static_cast<std::uint8_t*>(address), kLoanBytes, device()));
  }

  /// Leaves one block in the pool, and makes the proxies of those streams.
  static void warm(CudaResource& resource, std::initializer_list<StreamRef> streams) {
    for (const StreamRef each : streams) {
      void* address = resource.allocate(native(each), kLoanBytes);
      paint(address, 0, native(each));
      resource.deallocate(native(each), address, kLoanBytes);
    }
    ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  }
};
using GatedCudaResources = CudaResources;
using CudaResourceOf = EveryBackend;
CISTERN_ON_CUDA(CudaResources);
CISTERN_ON_CUDA(GatedCudaResources);
CISTERN_ON_EVERY_DEVICE(CudaResourceOf);

TEST_P(CudaResourceOf, APoolIsRefusedUnlessItIsOfACudaDevice) {
  const Pool other = GetParam() == DeviceKind::Cuda ? pool().staging() : pool().share();
  EXPECT_THAT([&] { const CudaResource resource(other); },
              throws<InvalidArgument>("pass a pool of a CUDA device"));
}

TEST_P(CudaResources, BothSpellingsLendThePoolsMemory) {
  CudaResource resource(pool());
  const cuda::stream_ref on(native(stream()));
  const std::array addresses = {
      resource.allocate(on, kLoanBytes, 16), resource.allocate_async(kLoanBytes, 16, on),
      resource.allocate_sync(kLoanBytes, 16), resource.allocate(kLoanBytes, 16)};
  EXPECT_EQ(pool().stats().used_bytes, 4 * kLoanBytes);
  for (int i = 0; i < 4; ++i) paint(addresses[i], i, on.get());
  for (int i = 0; i < 4; ++i) EXPECT_THAT(content(addresses[i]), Each(i));

  resource.deallocate(on, addresses[0], kLoanBytes, 16);
  resource.deallocate_async(addresses[1], kLoanBytes, 16, on);
  resource.deallocate_sync(addresses[2], kLoanBytes, 16);
  resource.deallocate(addresses[3], kLoanBytes, 16);
  EXPECT_EQ(pool().stats().buffers, 0U);
}

TEST_P(CudaResources, CopiesAreEqualAndFreeForEachOther) {
  CudaResource first(pool());
  CudaResource second = first;
  EXPECT_TRUE(first == second);
  EXPECT_TRUE(first != CudaResource(pool()));
  second.deallocate(native(stream()), first.allocate(native(stream()), 100), 100);
  EXPECT_EQ(pool().stats().buffers, 0U);
}

TEST_P(CudaResources, AlignsAsAskedAndThrowsBadAllocAtTheLimit) {
  CudaResource resource(Pool(device(), {.limit_bytes = 1 << 20}));
  cudaStream_t on = native(stream());
  for (const std::size_t alignment : {1, 256, 512, 1 << 16}) {
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(resource.allocate(on, 1, alignment)) % alignment,
              0U);
  }
  EXPECT_THAT([&] { resource.allocate(on, 1, 24); }, throws<InvalidArgument>("power of two"));
  EXPECT_THROW(resource.allocate(on, 2 << 20), std::bad_alloc);
  EXPECT_THROW(resource.allocate_sync(2 << 20), std::bad_alloc);
}

TEST_P(CudaResources, TakesTheDefaultStreams) {
  CudaResource resource(pool());
  for (cudaStream_t on : {cudaStream_t{}, cudaStreamLegacy, cudaStreamPerThread}) {
    void* address = resource.allocate(on, kLoanBytes);
    paint(address, 1, on);
    resource.deallocate(on, address, kLoanBytes);
    EXPECT_EQ(pool().stats().buffers, 0U);
  }
  EXPECT_EQ(pool().stats().upstream_allocations, 1U);
}

TEST_P(CudaResources, TheNextStreamWaitsForTheOneThatDeallocated) {
  CudaResource resource(pool());
  const Stream allocating(device());
  const Stream deallocating(device());
  warm(resource, {allocating, deallocating, stream()});

  void* address = resource.allocate(native(allocating), kLoanBytes);
  deallocating.wait_for(allocating.mark());
  dawdle(deallocating);
  paint(address, 1, native(deallocating));
  resource.deallocate(native(deallocating), address, kLoanBytes);

  ASSERT_EQ(resource.allocate(native(stream()), kLoanBytes), address);
  paint(address, 2, native(stream()));
  deallocating.wait();
  EXPECT_THAT(content(address), Each(2));
}

TEST_P(CudaResources, WaitsForThePoolsOwnUsers) {
  CudaResource resource(pool());
  const Stream earlier(device());
  warm(resource, {stream()});

  Buffer<std::byte> buffer = pool().allocate<std::byte>(kLoanBytes, earlier);
  void* address = buffer.data();
  dawdle(earlier);
  fill(buffer.view(), std::byte{1}, earlier);
  buffer.release();

  ASSERT_EQ(resource.allocate(native(stream()), kLoanBytes), address);
  paint(address, 2, native(stream()));
  earlier.wait();
  EXPECT_THAT(content(address), Each(2));
}

TEST_P(CudaResources, NobodyGetsABlockForUseAtOnceBeforeItsWorkHasRun) {
  CudaResource resource(pool());
  const Stream slow(device());
  warm(resource, {slow});

  void* busy = resource.allocate(native(slow), kLoanBytes);
  dawdle(slow);
  paint(busy, 1, native(slow));
  resource.deallocate(native(slow), busy, kLoanBytes);

  void* address = resource.allocate_sync(kLoanBytes);
  paint(address, 2, native(stream()));
  slow.wait();
  EXPECT_THAT(content(address), Each(2));
}

TEST_P(CudaResources, AStreamMayBeDestroyedWithItsWorkStillQueued) {
  CudaResource resource(pool());
  warm(resource, {stream()});
  const Stream delay(device());
  cudaEvent_t delayed = nullptr;
  ASSERT_EQ(cudaEventCreate(&delayed), cudaSuccess);
  dawdle(delay);
  ASSERT_EQ(cudaEventRecord(delayed, native(delay)), cudaSuccess);

  cudaStream_t brief = nullptr;
  ASSERT_EQ(cudaStreamCreateWithFlags(&brief, cudaStreamNonBlocking), cudaSuccess);
  void* address = resource.allocate(brief, kLoanBytes);
  ASSERT_EQ(cudaStreamWaitEvent(brief, delayed, 0), cudaSuccess);
  paint(address, 1, brief);
  resource.deallocate(brief, address, kLoanBytes);
  ASSERT_EQ(cudaStreamDestroy(brief), cudaSuccess);

  Buffer<std::byte> next = pool().allocate<std::byte>(kLoanBytes, stream());
  ASSERT_EQ(next.data(), address);
  fill(next.view(), std::byte{2}, stream());
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_THAT(content(address), Each(2));
  EXPECT_EQ(cudaEventDestroy(delayed), cudaSuccess);
}

TEST_P(CudaResources, OneBlockPassesThroughMoreStreamsThanItKeepsProxiesFor) {
  CudaResource resource(pool());
  std::vector<Stream> streams;
  for (int value = 1; value <= 40; ++value) {
    const StreamRef each = streams.emplace_back(device());
    void* address = resource.allocate(native(each), kLoanBytes);
    if (value == 30) dawdle(each);
    paint(address, value, native(each));
    resource.deallocate(native(each), address, kLoanBytes);
  }
  void* last = resource.allocate(native(stream()), kLoanBytes);
  streams.clear();
  EXPECT_THAT(content(last), Each(40));
  EXPECT_EQ(pool().stats().upstream_allocations, 1U);
}

TEST_P(CudaResources, ThreadsWithStreamsOfTheirOwnNeverShareABlock) {
  CudaResource resource(pool());
  std::vector<std::jthread> threads;
  for (int id = 1; id <= 4; ++id) {
    threads.emplace_back([&, id] {
      const Stream own(device());
      Buffer<std::uint8_t> seen(Location::pinned_host(), 50);
      for (std::size_t round = 0; round < seen.size(); ++round) {
        auto* address = static_cast<std::uint8_t*>(resource.allocate(native(own), kLoanBytes));
        paint(address, id, native(own));
        copy(View(address, 1, device()), seen.view().slice(round, 1), own);
        resource.deallocate(native(own), address, kLoanBytes);
      }
      own.wait();
      EXPECT_EQ(std::ranges::count(seen.span(), id), 50);
    });
  }
  threads.clear();
  EXPECT_EQ(pool().stats().buffers, 0U);
}

TEST_P(CudaResources, ACaptureCannotAllocateAndKeepsWhatItDeallocates) {
  {
    CudaResource resource(pool());
    cudaStream_t on = native(stream());
    void* address = resource.allocate(on, kLoanBytes);
    ASSERT_EQ(cudaStreamBeginCapture(on, cudaStreamCaptureModeGlobal), cudaSuccess);
    EXPECT_THAT([&] { resource.allocate(on, 1); }, throws<InvalidState>("before the capture"));
    paint(address, 1, on);
    resource.deallocate(on, address, kLoanBytes);
    cudaGraph_t graph = nullptr;
    ASSERT_EQ(cudaStreamEndCapture(on, &graph), cudaSuccess);
    EXPECT_EQ(pool().stats().buffers, 1U);
    EXPECT_EQ(cudaGraphDestroy(graph), cudaSuccess);
  }
  EXPECT_EQ(pool().stats().buffers, 0U);
}

TEST_P(GatedCudaResources, WarmCallsNeitherAllocateNorWait) {
  CudaResource resource(pool());
  const Stream other(device());
  warm(resource, {stream(), other});

  const Gate gate(stream());
  const Counters before = counters();
  for (const StreamRef each : {stream(), stream(), StreamRef(other), stream()}) {
    resource.deallocate(native(each), resource.allocate(native(each), kLoanBytes), kLoanBytes);
  }
  EXPECT_EQ(counters() - before, Counters{});
  EXPECT_FALSE(other.done());
}

TEST_P(GatedCudaResources, StreamsThatShareNoBlockStayIndependent) {
  CudaResource resource(pool());
  const Stream other(device());
  pool().reserve(4 * kLoanBytes, 1);
  warm(resource, {stream(), other});

  const Gate gate(stream());
  resource.deallocate(native(stream()), resource.allocate(native(stream()), kLoanBytes),
                      kLoanBytes);
  resource.allocate(native(other), 4 * kLoanBytes);
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
  while (!other.done() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
  EXPECT_TRUE(other.done());
}

}  // namespace
}  // namespace cistern::test
