#include "mpi/runs.hpp"

#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <functional>

#include "cistern/channel/receiver.hpp"
#include "cistern/channel/sender.hpp"
#include "cistern/memory/transfer.hpp"

namespace cistern::bench {
namespace {

constexpr std::byte kContent{0x5A};

/// Besides touching the memory, they give a scheduler time to move the two ranks apart.
constexpr int kWarmingBursts = 5;

void time_bursts(const Cluster& world, const Traffic& traffic, Rates& rates,
                 const std::function<void()>& pass_frame) {
  using Clock = std::chrono::steady_clock;
  for (int burst = -kWarmingBursts; burst < traffic.bursts; ++burst) {
    MPI_Barrier(MPI_COMM_WORLD);
    const Clock::time_point start = Clock::now();
    for (int frame = 0; frame < traffic.frames; ++frame) pass_frame();
    const std::chrono::duration<double, std::nano> time = Clock::now() - start;
    const auto bytes = static_cast<double>(traffic.frame_bytes * traffic.frames);
    if (burst >= 0) rates.push_back(bytes / time.count());
    world.barrier();  // Unlike MPI's, it leaves the core to frames that are still crossing.
  }
}

void verify(View<const std::byte> bytes, StreamRef stream) {
  if (download(bytes, stream) != std::vector(bytes.size(), kContent)) {
    throw InvalidData("a frame has arrived with wrong bytes");
  }
}

}  // namespace

void run_bare(const Cluster& world, const Traffic& traffic, std::size_t sources, Rates& rates) {
  const Stream stream(traffic.location.device);
  const bool sends = world.rank() == 0;
  const bool staged = !traffic.location.on_host();
  std::vector<Buffer<std::byte>> frames(sends ? sources : 1);
  for (Buffer<std::byte>& frame : frames) {
    frame = {traffic.location, traffic.frame_bytes};
    fill(frame.view(), sends ? kContent : std::byte{0}, stream);
  }
  stream.wait();
  Buffer<std::byte> pinned;
  if (staged) pinned = {Location::staging_for(stream.device()), traffic.frame_bytes};

  const auto stage = [&](View<const std::byte> from, View<std::byte> to) {
    if (!staged) return;
    copy(from, to, stream);
    stream.wait();
  };
  const int count = static_cast<int>(traffic.frame_bytes);
  std::size_t turn = 0;
  time_bursts(world, traffic, rates, [&] {
    Buffer<std::byte>& frame = frames[turn++ % frames.size()];
    Buffer<std::byte>& host = staged ? pinned : frame;
    if (sends) {
      stage(frame, host);
      MPI_Send(host.data(), count, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    } else {
      MPI_Recv(host.data(), count, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      stage(host, frame);
    }
  });
  verify(frames.front(), stream);
}

std::size_t run_channel(const Cluster& world, const Traffic& traffic, std::size_t queue_frames,
                        Rates& rates) {
  const Stream stream(traffic.location.device);
  if (world.rank() == 1) {
    Receiver receiver("bench", traffic.location, {.cluster = world});
    time_bursts(world, traffic, rates, [&] { receiver.receive().value().release(); });
    verify(receiver.receive().value().bytes(), stream);
    return world.all_gather(std::size_t{0}).front();
  }
  Sender sender(
      "bench", traffic.location,
      {.max_frame_bytes = traffic.frame_bytes, .queue_frames = queue_frames, .cluster = world});
  sender.wait_for_receivers(1);
  // Like the bare run's buffer, a slot is written once.
  std::vector<bool> written(ChannelLimits::kSlots);
  const auto send = [&] {
    Loan<std::byte> loan = sender.loan<std::byte>(traffic.frame_bytes).value();
    if (!written[loan.slot()]) {
      fill(loan.view(), kContent, stream);
      stream.wait();
      written[loan.slot()] = true;
    }
    sender.publish(std::move(loan));
  };
  time_bursts(world, traffic, rates, send);
  send();
  return world.all_gather<std::size_t>(std::ranges::count(written, true)).front();
}

}  // namespace cistern::bench
