#include <algorithm>

#include "cistern/core/allocation_errors.hpp"
#include "cistern/interop/vulkan.hpp"
#include "core/vulkan/devices.hpp"
#include "core/vulkan/handle_type.hpp"
#include "core/vulkan/vulkan_stream.hpp"
#include "memory/timeline_state.hpp"
#include "memory/vulkan/external_handle.hpp"

namespace cistern::detail {
namespace vulkan {
namespace {

bool shares_timelines(const Context& context) {
  if (!context.enabled(kHandleType.semaphore_extension)) return false;
  const VkSemaphoreTypeCreateInfo type{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr,
                                       VK_SEMAPHORE_TYPE_TIMELINE};
  const VkPhysicalDeviceExternalSemaphoreInfo info{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_SEMAPHORE_INFO, &type, kHandleType.semaphore};
  VkExternalSemaphoreProperties answer{VK_STRUCTURE_TYPE_EXTERNAL_SEMAPHORE_PROPERTIES};
  api().vkGetPhysicalDeviceExternalSemaphoreProperties(context.gpu().handle, &info, &answer);
  constexpr VkExternalSemaphoreFeatureFlags kBothWays =
      VK_EXTERNAL_SEMAPHORE_FEATURE_EXPORTABLE_BIT | VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT;
  return (answer.externalSemaphoreFeatures & kBothWays) == kBothWays;
}

void require_timeline_sharing(const Context& context, const char* operation) {
  context.require(kHandleType.semaphore_extension, operation);
  if (!shares_timelines(context)) {
    throw ExternalMemoryNotSupported(operation, context.device(),
                                     "the driver shares no timelines; update it, or wait on the "
                                     "host");
  }
}

class VulkanCounter final : public Counter {
 public:
  VulkanCounter(Context& context, std::uint64_t value)
      : semaphore_(std::make_shared<Semaphore>(
            context, value, shares_timelines(context) ? kHandleType.semaphore : 0)) {}

  const Semaphore& semaphore() const { return *semaphore_; }
  Device device() const override { return semaphore_->context().device(); }
  std::uint64_t value() const override { return semaphore_->value(); }
  void signal(std::uint64_t value) override { semaphore_->signal(value); }

  bool wait(std::uint64_t value, std::optional<std::chrono::nanoseconds> timeout) const override {
    return semaphore_->wait(
        value, timeout ? std::max<std::int64_t>(timeout->count(), 0) : Semaphore::kForever);
  }

  void queue_signal(std::uint64_t value, StreamRef stream) override {
    VulkanStream::of(stream).signal({semaphore_, value});
  }

  void queue_wait(std::uint64_t value, StreamRef stream) override {
    VulkanStream::of(stream).await({semaphore_, value});
  }

  ExportedTimeline export_handle() const override {
    const Context& context = semaphore_->context();
    require_timeline_sharing(context, "export a timeline");
    const DeviceProperties& gpu = context.gpu().properties;
    return {exporter_.handle_of(*semaphore_),
            {.device_uuid = gpu.uuid, .driver_uuid = gpu.driver_uuid}};
  }

 private:
  std::shared_ptr<Semaphore> semaphore_;
  mutable Exporter exporter_;
};

void import_payload(const NativeHandle& original, const Semaphore& semaphore) {
  if (const VkResult result = import_into(semaphore, original); result != VK_SUCCESS) {
    throw InvalidArgument("import: the driver finds no timeline behind the handle (", name(result),
                          "); pass the handle that was exported with this descriptor");
  }
}

}  // namespace
}  // namespace vulkan

std::shared_ptr<Counter> make_vulkan_counter(Device device, std::uint64_t value) {
  return std::make_shared<vulkan::VulkanCounter>(vulkan::context_of(device, "timeline"), value);
}

std::shared_ptr<Counter> import_vulkan_counter(const ExportedTimeline& exported, Device device) {
  vulkan::Context& context = vulkan::context_of(device, "import");
  vulkan::require_timeline_sharing(context, "import a timeline");
  if (const Uuid uuid = context.gpu().properties.uuid; uuid != exported.descriptor.device_uuid) {
    throw InvalidArgument("import: the timeline is of GPU ", exported.descriptor.device_uuid,
                          ", but ", device, " is ", uuid, "; leave the device out");
  }
  check_driver(context, exported.descriptor.driver_uuid);
  auto counter = std::make_shared<vulkan::VulkanCounter>(context, 0);
  vulkan::import_payload(exported.handle, counter->semaphore());
  return counter;
}

}  // namespace cistern::detail

VkSemaphore cistern::vulkan::semaphore(const Timeline& timeline) {
  const detail::vulkan::Semaphore& found =
      static_cast<detail::vulkan::VulkanCounter&>(detail::TimelineState::counter_of(timeline))
          .semaphore();
  found.context().require_alive();
  return found.handle();
}
