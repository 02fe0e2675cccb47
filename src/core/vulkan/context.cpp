#include "core/vulkan/context.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cistern/core/allocation_errors.hpp"
#include "core/vulkan/handle_type.hpp"

namespace cistern::detail::vulkan {
namespace {

/// Each queue costs memory and start-up time, whether or not a stream takes it.
constexpr std::uint32_t kMaxQueues = 8;

/// For users' shaders: all that Vulkan 1.0 has, but for the feature that slows them down.
VkPhysicalDeviceFeatures shader_features(const Gpu& gpu) {
  VkPhysicalDeviceFeatures features{};
  api().vkGetPhysicalDeviceFeatures(gpu.handle, &features);
  features.robustBufferAccess = VK_FALSE;
  return features;
}

}  // namespace

LogicalDevice create_device(const Gpu& gpu) {
  std::vector<const char*> extensions;
  for (const char* extension : {kHandleType.memory_extension, kHandleType.semaphore_extension,
                                VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME}) {
    if (gpu.offers(extension)) extensions.push_back(extension);
  }
  const std::uint32_t family = gpu.compute_family;
  const std::vector<float> priorities(std::min(gpu.families[family].queueCount, kMaxQueues), 1.0F);
  const VkDeviceQueueCreateInfo queues{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                       .queueFamilyIndex = family,
                                       .queueCount = static_cast<std::uint32_t>(priorities.size()),
                                       .pQueuePriorities = priorities.data()};
  const VkPhysicalDeviceFeatures features = shader_features(gpu);
  const VkPhysicalDeviceTimelineSemaphoreFeatures timelines{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES, nullptr, VK_TRUE};
  const VkDeviceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
      .pNext = &timelines,
      .queueCreateInfoCount = 1,
      .pQueueCreateInfos = &queues,
      .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
      .ppEnabledExtensionNames = extensions.data(),
      .pEnabledFeatures = &features};

  LogicalDevice made{.family = family, .extensions = {extensions.begin(), extensions.end()}};
  check(api().vkCreateDevice(gpu.handle, &info, nullptr, &made.handle), "open a GPU");
  for (std::uint32_t index = 0; index < queues.queueCount; ++index) {
    api().vkGetDeviceQueue(made.handle, family, index, &made.queues.emplace_back());
  }
  return made;
}

Context::Context(Device device, const Gpu& gpu, LogicalDevice logical)
    : device_(device),
      gpu_(gpu),
      logical_(std::move(logical)),
      queues_(logical_.queues.begin(), logical_.queues.end()) {}

void Context::require_alive() const {
  if (retired()) {
    throw InvalidState("", device_, ": its AdoptedDevice has ended, and with it all that was on ",
                       "the device; keep the AdoptedDevice for longer");
  }
}

VkDevice Context::handle() const {
  require_alive();
  return logical_.handle;
}

bool Context::enabled(const char* extension) const {
  return std::ranges::find(logical_.extensions, extension) != logical_.extensions.end();
}

void Context::require(const char* extension, const char* operation) const {
  if (enabled(extension)) return;
  throw ExternalMemoryNotSupported(
      operation, device_,
      gpu_.offers(extension)
          ? fmt::format("{} is not enabled; enable it, and name it when you adopt the device",
                        extension)
          : fmt::format("the driver lacks {}; update it or use another device", extension));
}

Queue& Context::lease_queue() {
  for (Queue& queue : queues_) {
    if (&queue != &shared_queue() && !queue.leased.exchange(true)) return queue;
  }
  return shared_queue();
}

std::size_t Context::available_bytes(std::uint32_t heap) {
  require_alive();
  const std::size_t size_bytes = gpu_.memory.memoryHeaps[heap].size;
  return gpu_.budget_bytes(heap).value_or(size_bytes -
                                          std::min(taken_bytes(heap).load(), size_bytes));
}

void Context::retire() noexcept {
  work_.run_all();
  retired_ = true;
  objects_.run_all();
}

}  // namespace cistern::detail::vulkan
