#include "listener.hpp"

#include <fmt/core.h>

#include "console.hpp"
#include "figures.hpp"
#include "inputs.hpp"
#include "interrupt.hpp"

namespace cistern::cli {

Listener::Listener(const std::string& name, const ListenOptions& options, const Pool& pool)
    : name_(name),
      options_(options),
      receiver_(name, pool,
                {.lag = options.drop_oldest ? LagPolicy::DropOldest : LagPolicy::HoldSender,
                 .max_held = 1,
                 .cluster = Cluster::world()}) {}

void Listener::listen(const std::function<void(const Frame&, const AnyView&)>& take) {
  catch_interrupts();
  print_message(fmt::format("Waiting for frames on channel {}.", name_));
  const ChannelStatus end = take_frames(take);
  const char* why = end == ChannelStatus::Ok      ? "Done"
                    : end == ChannelStatus::Ended ? "The stream has ended"
                                                  : "Interrupted";
  print_message(fmt::format("{}: {}, {} dropped.", why, counted(frames_, "frame"),
                            receiver_.stats().dropped));
}

ChannelStatus Listener::take_frames(const std::function<void(const Frame&, const AnyView&)>& take) {
  const ChannelTimeout patience =
      options_.timeout_s > 0 ? ChannelTimeout(options_.timeout_s) : ChannelTimeout::max();
  while (options_.frames == 0 || frames_ < options_.frames) {
    const auto frame =
        interruptibly([&](ChannelTimeout timeout) { return receiver_.receive(timeout); }, patience);
    if (frame) {
      try {
        take(*frame, frame->array(frame->array_count() == 1 ? frame->array_name(0) : kPointsArray));
      } catch (const InvalidArgument& error) {
        throw FormatError("channel ", name_, ": frame ", frame->sequence(),
                          " holds no point cloud: ", error.what());
      }
      ++frames_;
    } else if (frame.status() == ChannelStatus::SenderLost) {
      print_message(fmt::format("The sender of {} was lost; waiting for a new one.", name_));
    } else if (frame.status() == ChannelStatus::Timeout) {
      throw IoError("channel ", name_, ": no frame came in ", options_.timeout_s,
                    " s; start its sender (see 'cistern channels'), or raise --timeout");
    } else {
      return frame.status();
    }
  }
  return ChannelStatus::Ok;
}

}  // namespace cistern::cli
