#include <fmt/core.h>

#include "cistern/channel/receiver.hpp"
#include "console.hpp"
#include "figures.hpp"
#include "interrupt.hpp"
#include "voxelize/output.hpp"
#include "voxelize/report.hpp"
#include "voxelize/run.hpp"

namespace cistern::cli::voxelize {
namespace {

AnyView points_of(const Frame& frame) {
  return frame.array(frame.array_count() == 1 ? frame.array_name(0) : kPointsArray);
}

double age_ms(const Frame& frame) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  // In floating point, since the sender may have written any number.
  return std::chrono::duration<double, std::milli>(now).count() -
         static_cast<double>(frame.publish_ns()) / 1e6;
}

class Listener {
 public:
  Listener(const std::string& name, const Request& request, Device device)
      : name_(name),
        request_(request),
        voxelizer_(device, request.grid),
        receiver_(name, voxelizer_.pool(),
                  {.lag = request.drop_oldest ? LagPolicy::DropOldest : LagPolicy::HoldSender,
                   .max_held = 1,
                   .cluster = Cluster::world()}) {}

  /// Takes frames until there are enough (`Ok`), the stream has `Ended`, or it is `Cancelled`.
  ChannelStatus listen() {
    print_message(fmt::format("Waiting for frames on channel {}.", name_));
    const ChannelTimeout patience =
        request_.timeout_s > 0 ? ChannelTimeout(request_.timeout_s) : ChannelTimeout::max();
    while (request_.frames == 0 || frames_ < request_.frames) {
      const auto frame = interruptibly(
          [&](ChannelTimeout timeout) { return receiver_.receive(timeout); }, patience);
      if (frame) {
        take(*frame);
      } else if (frame.status() == ChannelStatus::SenderLost) {
        print_message(fmt::format("The sender of {} was lost; waiting for a new one.", name_));
      } else if (frame.status() == ChannelStatus::Timeout) {
        throw IoError("channel ", name_, ": no frame came in ", request_.timeout_s,
                      " s; start its sender (see 'cistern channels'), or raise --timeout");
      } else {
        return frame.status();
      }
    }
    return ChannelStatus::Ok;
  }

  void finish(ChannelStatus end) const {
    const char* why = end == ChannelStatus::Ok      ? "Done"
                      : end == ChannelStatus::Ended ? "The stream has ended"
                                                    : "Interrupted";
    print_message(fmt::format("{}: {}, {} dropped.", why, counted(frames_, "frame"),
                              receiver_.stats().dropped));
    if (!request_.output || writes_each_frame()) return;
    if (frames_ == 0) throw IoError("no frame came, so there is no grid for ", *request_.output);
    write_grid(last_.grid, *request_.output);
  }

 private:
  bool writes_each_frame() const {
    return request_.output && request_.output->find(kFrameMark) != std::string::npos;
  }

  void take(const Frame& frame) {
    const Arrival arrival{.frame = frames_,
                          .sequence = frame.sequence(),
                          .dropped = receiver_.stats().dropped,
                          .latency_ms = age_ms(frame),
                          .copied = receiver_.route().value().copies};
    const bool had_voxels = frames_ == 0 || last_.grid.summary().voxels > 0;
    build(frame);
    if (writes_each_frame()) write_grid(last_.grid, numbered(*request_.output, frames_));
    report_frame(request_, voxelizer_.pool().device(), last_.grid.summary(), last_.cost, arrival);
    if (had_voxels) explain_if_empty(last_.grid.summary(), request_.grid);
    ++frames_;
  }

  void build(const Frame& frame) try {
    const AnyView points = points_of(frame);
    last_ = {};
    last_ = voxelizer_.build({&points, 1});
  } catch (const InvalidArgument& error) {
    throw FormatError("channel ", name_, ": frame ", frame.sequence(),
                      " holds no point cloud: ", error.what());
  }

  const std::string& name_;
  const Request& request_;
  Voxelizer voxelizer_;
  Receiver receiver_;
  Outcome last_;
  std::uint64_t frames_ = 0;
};

}  // namespace

void run_on_channel(const std::string& name, const Request& request) {
  require_outputs(request, request.output ? numbered(*request.output, 0) : request.output);
  Listener listener(name, request, parse_compute_device(request.device));
  catch_interrupts();
  listener.finish(listener.listen());
}

}  // namespace cistern::cli::voxelize
