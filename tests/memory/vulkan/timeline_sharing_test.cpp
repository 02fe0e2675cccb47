#include "cistern/core/counters.hpp"
#include "cistern/memory/sharing.hpp"
#include "fixture.hpp"
#include "memory/checksum.hpp"
#include "support/child_process.hpp"
#include "support/process_usage.hpp"

namespace cistern::test {
namespace {

class SharedTimelines : public WithTimeline {
 protected:
  void SetUp() override {
    WithTimeline::SetUp();
    if (IsSkipped()) return;
    if (const auto obstacle = export_obstacle(timeline())) GTEST_SKIP() << *obstacle;
  }
};

using ProcessesWithTimelines = SharedTimelines;
using TimelineExports = WithTimeline;

ExportedTimeline sealed(NativeHandle handle, TimelineDescriptor descriptor) {
  descriptor.checksum = detail::checksum_of(descriptor);
  return {std::move(handle), descriptor};
}

TEST_P(TimelineExports, WorkOrNameWhatIsMissing) {
  if (const auto obstacle = export_obstacle(timeline())) {
    EXPECT_THAT(*obstacle, testing::HasSubstr("VK_KHR_external_semaphore_"));
  } else {
    import_timeline(export_timeline(timeline())).signal(4);
    EXPECT_EQ(timeline().value(), 4U);
  }
}

TEST_P(TimelineExports, AreRefusedIfEmptyOrDamaged) {
  const NativeHandle handle = HandleSocket::pair().first.native().duplicate();
  EXPECT_THAT([] { import_timeline(sealed({}, {})); }, throws<InvalidArgument>("handle is empty"));
  EXPECT_THAT([&] { import_timeline(sealed(handle.duplicate(), {.version = 9})); },
              throws<InvalidArgument>("version 9"));
  EXPECT_THAT(
      [&] {
        import_timeline({handle.duplicate(), {.checksum = 1}});
      },
      throws<InvalidArgument>("pass it on unchanged"));
  EXPECT_THROW(import_timeline(sealed(handle.duplicate(), {})), GpuDeviceNotFound);
}

TEST_P(SharedTimelines, RefuseAnotherDeviceDriverOrKindOfHandle) {
  const ExportedTimeline good = export_timeline(timeline());
  const Allocation memory(Location(device()).with_sharing(), 4096);
  const ExportedMemory not_a_timeline = export_memory(memory);
  const NativeHandle stray = HandleSocket::pair().first.native().duplicate();
  const std::size_t handles = open_handles();
  const auto import = [&](const NativeHandle& handle, const TimelineDescriptor& descriptor) {
    import_timeline(sealed(handle.duplicate(), descriptor), device());
  };
  EXPECT_THAT([&] { import(stray, {.driver_uuid = good.descriptor.driver_uuid}); },
              throws<InvalidArgument>("is of GPU"));
  EXPECT_THAT([&] { import(stray, {.device_uuid = good.descriptor.device_uuid}); },
              throws<InvalidArgument>("is of Vulkan driver"));
  EXPECT_THAT([&] { import(stray, good.descriptor); }, throws<InvalidArgument>("no timeline"));
  EXPECT_THAT([&] { import(not_a_timeline.handle, good.descriptor); },
              throws<InvalidArgument>("keep the two together"));
  EXPECT_THROW(import_memory({good.handle.duplicate(), not_a_timeline.descriptor}),
               InvalidArgument);
  EXPECT_EQ(open_handles(), handles);
}

TEST_P(SharedTimelines, LeakNoHandleInManyCycles) {
  import_timeline(export_timeline(timeline()));
  const std::size_t handles = open_handles();
  for (std::uint64_t cycle = 1; cycle <= 200; ++cycle) {
    import_timeline(export_timeline(timeline())).signal(cycle);
  }
  EXPECT_EQ(timeline().value(), 200U);
  EXPECT_EQ(open_handles(), handles);
}

/// Copies the first half to the second, between the signals 1 and 2.
const Role kMiddleStep("middle step", [](Peer& parent) {
  const Timeline timeline = import_timeline(parent.receive<ExportedTimeline>());
  const auto kind = parent.hear<DeviceKind>();
  const Stream stream(Device::find(kind, timeline.device().properties().uuid));
  Buffer<int> values(import_memory(parent.receive(), stream.device()), 200);
  const Counters before = counters();
  timeline.wait(1, stream);
  copy(values.view().slice(0, 100), values.view().slice(100, 100), stream);
  timeline.signal(2, stream);
  EXPECT_EQ(counters(), before);
  parent.tell();
  stream.wait();
});

TEST_P(ProcessesWithTimelines, OrderTheirWorkWithoutTheHost) {
  const Stream vulkan(timeline().device());
  Buffer<int> values(Location(vulkan.device()).with_sharing(), 200);
  Buffer<int> result(Location::staging_for(vulkan.device()), 100);
  ChildProcess child(kMiddleStep);
  child.send(export_timeline(timeline()));
  child.tell(device().kind());
  child.send(export_memory(values.allocation()));
  child.hear();

  std::ranges::copy(ramp(100, 1), result.data());
  const Counters before = counters();
  copy(result.view(), values.view().slice(0, 100), vulkan);
  fill(result.view().bytes(), std::byte{0}, vulkan);
  timeline().signal(1, vulkan);
  timeline().wait(2, vulkan);
  copy(values.view().slice(100, 100), result.view(), vulkan);
  EXPECT_EQ((counters() - before).host_waits, 0U);
  vulkan.wait();
  EXPECT_THAT(result.span(), testing::ElementsAreArray(ramp(100, 1)));
  EXPECT_EQ(child.wait(), 0);
}

const Role kTimelineExporter("timeline exporter", [](Peer& parent) {
  const Timeline timeline(Device::find(DeviceKind::Vulkan, parent.hear<Uuid>()), 7);
  parent.send(export_timeline(timeline));
  parent.hear();
});

TEST_P(ProcessesWithTimelines, SignalInThePlaceOfAKilledExporter) {
  ChildProcess child(kTimelineExporter);
  child.tell(device().properties().uuid);
  const Timeline orphan = import_timeline(child.receive<ExportedTimeline>());
  orphan.wait(8, stream());
  child.kill();
  EXPECT_EQ(orphan.value(), 7U);
  EXPECT_FALSE(stream().done());
  orphan.signal(8);
  stream().wait();
}

CISTERN_ON_VULKAN(TimelineExports);
CISTERN_ON_VULKAN(SharedTimelines);
INSTANTIATE_TEST_SUITE_P(, ProcessesWithTimelines,
                         testing::Values(DeviceKind::Cuda, DeviceKind::Vulkan), backend_name);

}  // namespace
}  // namespace cistern::test
