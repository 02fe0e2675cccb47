#include <fmt/core.h>

#include <atomic>

#include "channel/channels.hpp"
#include "channel/race.hpp"
#include "channel/stamps.hpp"
#include "channel/tables.hpp"
#include "cistern/memory/transfer.hpp"

// One way is the same work for both: a kernel checks the frame that has come, another writes the
// answer, and that is handed over.
namespace cistern::bench {
namespace {

constexpr std::array<std::size_t, 4> kGpuSizes = {4 << 10, 1 << 20, 64 << 20, 1 << 30};

/// What the three links of a row may hold between them, in both processes.
constexpr std::size_t kMostFrames = 16;

/// Checks frames on the GPU, and asks for the result only between turns.
class Checker {
 public:
  Checker(std::size_t frame_bytes, StreamRef stream)
      : frame_bytes_(frame_bytes), stream_(stream), matches_(stream.device(), 1) {
    fill(matches_.view().bytes(), std::byte{0}, stream);
    stream.wait();
  }

  void check(const void* frame, std::uint32_t value) {
    check_stamp(frame, frame_bytes_, value, matches_.data(), stream_.native());
    ++checks_;
  }

  void verify() const {
    const std::uint32_t matches = download(matches_, stream_)[0];
    if (matches != checks_) {
      throw InvalidData("only ", matches, " of ", checks_, " frames came as they were sent");
    }
  }

 private:
  std::size_t frame_bytes_;
  StreamRef stream_;
  Buffer<std::uint32_t> matches_;
  std::uint32_t checks_ = 0;
};

class GpuEnd {
 public:
  GpuEnd(Pair& pair, std::size_t frame_bytes, WaitMode wait, StreamRef stream)
      : frame_bytes_(frame_bytes),
        stream_(stream),
        checker_(frame_bytes, stream),
        channels_(pair, stream.device(), frame_bytes, wait) {}

  void send(std::uint32_t value) {
    auto loan = channels_.sender.loan<std::byte>(frame_bytes_);
    write_stamp(required(loan).view().data(), frame_bytes_, value, stream_.native());
    channels_.sender.publish(std::move(*loan), stream_);
  }

  void expect(std::uint32_t value) {
    auto frame = channels_.receiver.receive(stream_);
    checker_.check(required(frame).bytes().data(), value);
  }

  void settle() { checker_.verify(); }

 private:
  std::size_t frame_bytes_;
  StreamRef stream_;
  Checker checker_;
  Channels channels_;
};

/// One buffer each way is enough: an answer also says that the question has been read.
class ByHandEnd {
 public:
  ByHandEnd(Pair& pair, std::size_t frame_bytes, StreamRef stream)
      : stream_(stream.native()),
        checker_(frame_bytes, stream),
        lines_(pair.next_lines()),
        out_(Location(stream.device()).with_sharing(), frame_bytes) {
    pair.socket().send(export_memory(out_));
    in_ = import_memory(pair.socket().receive().value());
  }

  void send(std::uint32_t value) {
    write_stamp(out_.data(), out_.size_bytes(), value, stream_);
    synchronize(stream_);
    std::atomic_ref(lines_.out->flag).store(value, std::memory_order_release);
  }

  void expect(std::uint32_t value) {
    while (std::atomic_ref(lines_.in->flag).load(std::memory_order_acquire) != value) {
    }
    checker_.check(in_.data(), value);
  }

  void settle() { checker_.verify(); }

 private:
  void* stream_;
  Checker checker_;
  Pair::Lines lines_;
  Allocation out_;
  Allocation in_;
};

void play_size(Pair& pair, std::size_t size, StreamRef stream) {
  Links links;
  links.push_back(make_link<ByHandEnd>(pair, size, stream));
  links.push_back(make_link<GpuEnd>(pair, size, WaitMode::Spin, stream));
  links.push_back(make_link<GpuEnd>(pair, size, WaitMode::Sleep, stream));
  warm_up(links);
  const std::vector<Latency> all =
      race(pair, links, {.duration = std::chrono::seconds(3), .batch_trips = 10});
  if (!pair.leads()) return;
  fmt::print("| {} | {} | {} | {} | {:.3f} | {:.3f} |\n", size_name(size), to_string(all[0], 1),
             to_string(all[1], 1), to_string(all[2], 1), all[1].typical_us / all[0].typical_us,
             all[2].typical_us / all[0].typical_us);
}

void play_gpu(Pair& pair) {
  const Device device = Device::best();
  if (device.is_cpu()) {
    if (pair.leads()) fmt::print("\nThere is no CUDA GPU, so its table is left out.\n");
    return;
  }
  use_gpu(device.index());
  const Stream stream(device);
  if (pair.leads()) {
    fmt::print("\n{}: {}. Every frame is verified.\n", device.name(), device.properties().model);
    fmt::print(
        "\n| Kernel to kernel | By hand, µs | Cistern spinning, µs | Cistern sleeping, µs "
        "| Spinning, of by hand | Sleeping, of by hand |\n|---|---|---|---|---|---|\n");
  }
  for (const std::size_t size : kGpuSizes) {
    if (pair.agree(kMostFrames * size <= device.available_bytes())) {
      play_size(pair, size, stream);
    } else if (pair.leads()) {
      fmt::print("| {} | No room on this GPU | | | | |\n", size_name(size));
    }
  }
}

}  // namespace

void print_gpu_table() { Pair::run(play_gpu); }

}  // namespace cistern::bench
