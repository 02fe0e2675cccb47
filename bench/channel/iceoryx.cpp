#include "channel/iceoryx.hpp"

#include <filesystem>
#include <iceoryx_hoofs/log/logmanager.hpp>
#include <iceoryx_posh/internal/roudi/roudi.hpp>
#include <iceoryx_posh/popo/untyped_publisher.hpp>
#include <iceoryx_posh/popo/untyped_subscriber.hpp>
#include <iceoryx_posh/roudi/iceoryx_roudi_components.hpp>
#include <iceoryx_posh/runtime/posh_runtime.hpp>
#include <iostream>
#include <numeric>
#include <thread>

namespace cistern::bench {
namespace {

namespace popo = iox::popo;

// Each of four publishers keeps its last chunk, and may have another on its way.
constexpr std::uint32_t kChunksPerSize = 8;
constexpr std::size_t kManagementBytes = 96 << 20;

void log_errors_only() {
  iox::log::LogManager::GetLogManager().SetDefaultLogLevel(iox::log::LogLevel::kError,
                                                           iox::log::LogLevelOutput::kHideLogLevel);
}

iox::capro::ServiceDescription service(const std::string& name) {
  return {"cistern", "bench", iox::capro::IdString_t(iox::cxx::TruncateToCapacity, name)};
}

/// The untyped API, which constructs nothing in a chunk, with no history.
class IceoryxEnd {
 public:
  IceoryxEnd(Pair& pair, std::size_t frame_bytes, const popo::PublisherOptions& publishing,
             const popo::SubscriberOptions& subscribing)
      : frame_bytes_(static_cast<std::uint32_t>(frame_bytes)),
        names_(pair.next_names()),
        publisher_(service(names_.out), publishing),
        subscriber_(service(names_.in), subscribing) {
    while (!publisher_.hasSubscribers()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }

  void send(std::uint32_t value) {
    const auto chunk = publisher_.loan(frame_bytes_);
    if (chunk.has_error()) throw OutOfMemory("iceoryx has no chunk of ", frame_bytes_, " bytes");
    write_payload(chunk.value(), value);
    publisher_.publish(chunk.value());
  }

  void expect(std::uint32_t value) {
    while (true) {
      const auto chunk = subscriber_.take();
      if (chunk.has_error()) continue;
      check_payload(chunk.value(), value);
      return subscriber_.release(chunk.value());
    }
  }

  void settle() {}

 private:
  std::uint32_t frame_bytes_;
  Pair::Names names_;
  popo::UntypedPublisher publisher_;
  popo::UntypedSubscriber subscriber_;
};

void serve(std::span<const std::size_t> frame_bytes, const Daemon::Stay& stay) {
  log_errors_only();
  std::cout.setstate(std::ios::failbit);  // It would greet among the tables.
  iox::mepoo::MePooConfig pools;
  for (const std::size_t size : frame_bytes) {
    pools.addMemPool({static_cast<std::uint32_t>(size), kChunksPerSize});
  }
  const auto group = iox::posix::PosixGroup::getGroupOfCurrentProcess().getName();
  iox::RouDiConfig_t config;
  config.m_sharedMemorySegments.push_back({group, group, pools});
  iox::roudi::IceOryxRouDiComponents parts(config);
  const iox::roudi::RouDi roudi(parts.rouDiMemoryManager, parts.portManager,
                                {iox::roudi::MonitoringMode::OFF, /*kill its clients*/ false});
  stay();
}

}  // namespace

std::unique_ptr<Daemon> start_roudi(std::span<const std::size_t> frame_bytes) {
  // Without room, RouDi dies and leaves its files behind.
  const std::size_t needed_bytes =
      kManagementBytes + kChunksPerSize * std::reduce(frame_bytes.begin(), frame_bytes.end());
  std::error_code absent;
  if (std::filesystem::space("/dev/shm", absent).available < needed_bytes || absent) {
    throw Unavailable("it needs ", needed_bytes >> 20, " MiB in /dev/shm");
  }
  auto roudi =
      std::make_unique<Daemon>([&](const Daemon::Stay& stay) { serve(frame_bytes, stay); });
  if (!roudi->running()) throw Unavailable("its RouDi did not start; stop any other that runs");
  return roudi;
}

Links iceoryx_links(Pair& pair, std::size_t frame_bytes) {
  log_errors_only();
  iox::runtime::PoshRuntime::initRuntime(pair.leads() ? iox::RuntimeName_t("cistern-leader")
                                                      : iox::RuntimeName_t("cistern-follower"));
  Links links;
  // The queue of iceoryx's own benchmark, and a lossless one like Cistern's.
  links.push_back(make_link<IceoryxEnd>(pair, frame_bytes, popo::PublisherOptions{},
                                        popo::SubscriberOptions{.queueCapacity = 1}));
  links.push_back(make_link<IceoryxEnd>(
      pair, frame_bytes,
      popo::PublisherOptions{.subscriberTooSlowPolicy =
                                 popo::ConsumerTooSlowPolicy::WAIT_FOR_CONSUMER},
      popo::SubscriberOptions{.queueCapacity = 8,
                              .queueFullPolicy = popo::QueueFullPolicy::BLOCK_PRODUCER}));
  return links;
}

}  // namespace cistern::bench
