#include "bandwidth/local_tests.hpp"

#include <fmt/core.h>

namespace cistern::cli::bandwidth {
namespace {

/// nvbandwidth's size for a chain, which the address translation caches cover.
constexpr std::size_t kChainBytes = 2 << 20;

/// Memory of another kind beside a GPU's, which no other rank needs.
Place beside(const Place& gpu, MemoryKind kind) {
  return {gpu.rank, kind, kind == MemoryKind::Host ? std::nullopt : gpu.device, std::nullopt,
          false};
}

Plan on_each_host(const Machine& machine, MemoryKind kind, CopyType type) {
  Plan plan;
  for (const Endpoint& host : machine.hosts()) {
    const Place place = {.rank = host.rank, .kind = kind, .shared = false};
    plan.push_back({{link_of({place, place, {.type = type}})}});
  }
  return plan;
}

Plan between_numa_nodes(const Machine& machine) {
  Plan plan;
  for (const Endpoint& host : machine.hosts()) {
    const auto at = [&](int node) {
      return Place{.rank = host.rank, .numa_node = node, .shared = false};
    };
    for (const int from : host.numa_nodes) {
      for (const int to : host.numa_nodes) {
        plan.push_back({{link_of({at(to), at(from), {.type = CopyType::Kernel}})}});
      }
    }
  }
  return plan;
}

/// Each GPU in turn reads from memory of `kind` beside it, or writes to it.
Plan on_each_gpu(const Sites& gpus, MemoryKind kind, const Method& method) {
  Plan plan;
  for (const Site& gpu : gpus) {
    const Place own = beside(gpu.place, gpu.place.kind);
    plan.push_back({{link_of(copy_by(own, beside(own, kind), method))}});
  }
  return plan;
}

Plan with_traffic_back(Plan plan) {
  for (Round& round : plan) {
    const PlannedCopy& copy = round.links[0].copies[0];
    const Direction back =
        copy.method.direction == Direction::Read ? Direction::Write : Direction::Read;
    round.background = {{copy.source, copy.destination, {back, copy.method.type}}};
  }
  return plan;
}

Plan all_at_once(const Plan& plan) {
  Round all;
  for (const Round& round : plan) {
    all.links.insert(all.links.end(), round.links.begin(), round.links.end());
    all.background.insert(all.background.end(), round.background.begin(), round.background.end());
  }
  return plan.empty() ? Plan() : Plan{all};
}

Test host_device_test(const Method& method, bool back, bool all) {
  const bool up = method.direction == Direction::Read;
  const char* gpus = all ? "all" : "device";
  return {.name = fmt::format("{}_to_{}{}_memcpy_{}", up ? "host" : gpus, up ? gpus : "host",
                              back ? "_bidirectional" : "", suffix_of(method.type)),
          .suites = {"host-device"},
          .description =
              fmt::format("{} {} by {}{}", up ? "From pinned memory to" : "To pinned memory from",
                          all ? "all GPUs at once" : "each GPU", agent_of(method.type),
                          back ? ", against traffic that is not counted" : ""),
          .needs = kOneGpu,
          .plan =
              [=](const Machine& machine) {
                Plan plan = on_each_gpu(machine.gpus(), MemoryKind::Pinned, method);
                if (back) plan = with_traffic_back(plan);
                return all ? all_at_once(plan) : plan;
              },
          .peers = all ? Peers::Competing : Peers::Equal,
          .all_gpus = all};
}

Test gpu_test(const char* name, const char* suite, const char* description, MemoryKind kind,
              const Method& method) {
  return {name, {suite}, description, kOneGpu, [=](const Machine& machine) {
            return on_each_gpu(machine.gpus(), kind, method);
          }};
}

Test vulkan_test(const char* name, const char* description, MemoryKind kind, Direction direction) {
  return {name,
          {"vulkan"},
          description,
          "a Vulkan GPU that is not emulated",
          [=](const Machine& machine) {
            Sites gpus;
            for (const Place& place : machine.vulkan) gpus.push_back({place});
            return on_each_gpu(gpus, kind, {direction});
          }};
}

Test host_test(const char* name, const char* description, MemoryKind kind, CopyType type) {
  return {name, {"host"}, description, "", [=](const Machine& machine) {
            return on_each_host(machine, kind, type);
          }};
}

}  // namespace

std::vector<Test> local_tests() {
  using enum MemoryKind;
  std::vector<Test> tests = {
      host_test("host_memcpy", "Within host memory, by one thread", Host, CopyType::Engine),
      host_test("host_memcpy_threads", "Within host memory, by all threads", Host,
                CopyType::Kernel),
      {"host_numa_memcpy",
       {"host"},
       "Each pair of NUMA nodes, by the threads of the source's",
       "",
       between_numa_nodes},
      host_test("host_huge_pages_memcpy", "Between huge pages, by all threads", HugePages,
                CopyType::Kernel)};
  for (const bool all : {false, true}) {
    for (const bool back : {false, true}) {
      for (const CopyType type : {CopyType::Engine, CopyType::Kernel}) {
        tests.push_back(host_device_test({Direction::Read, type}, back, all));
        tests.push_back(host_device_test({Direction::Write, type}, back, all));
      }
    }
  }
  tests.insert(
      tests.end(),
      {gpu_test("host_to_device_pageable_memcpy", "host-device", "From pageable memory to each GPU",
                Host, {Direction::Read}),
       gpu_test("device_to_host_pageable_memcpy", "host-device", "To pageable memory from each GPU",
                Host, {Direction::Write}),
       gpu_test("device_local_copy", "device-local", "Within each GPU, by the copy engine", Device,
                {}),
       gpu_test("device_local_copy_sm", "device-local", "Within each GPU, by a kernel", Device,
                {.type = CopyType::Kernel}),
       vulkan_test("vulkan_host_to_device", "From staging memory to each Vulkan GPU", VulkanHost,
                   Direction::Read),
       vulkan_test("vulkan_device_to_host", "To staging memory from each Vulkan GPU", VulkanHost,
                   Direction::Write),
       vulkan_test("vulkan_local_copy", "Within each Vulkan GPU", Vulkan, Direction::Write)});
  return tests;
}

std::vector<Test> latency_tests() {
  using enum MemoryKind;
  std::vector<Test> tests = {
      host_test("host_latency", "A load from host memory, by the CPU", Host, CopyType::Engine),
      gpu_test("device_local_latency_sm", "", "A load from each GPU's own memory", Device, {}),
      gpu_test("host_device_latency_sm", "", "A load from pinned memory, by each GPU", Pinned,
               {Direction::Read}),
      {.name = "device_to_device_latency_sm",
       .description = "A load from each other GPU's memory",
       .needs = kTwoGpus,
       .plan =
           [](const Machine& machine) {
             return machine.in_each_domain(
                 [](const Sites& gpus) { return pairwise(gpus, {Direction::Read}); });
           },
       .between_gpus = true,
       .quadratic = true}};
  for (Test& test : tests) {
    test.suites = {"latency"};
    test.latency = true;
  }
  tests[2].most_bytes = tests[3].most_bytes = kChainBytes;
  return tests;
}

}  // namespace cistern::cli::bandwidth
