#include "channel/remote.hpp"
#include "channel/remote/hub.hpp"
#include "channel/roster.hpp"
#include "channel/wait.hpp"

namespace cistern::detail {
namespace {

using remote::Hub;

/// For an answer from a rank whose thread is known to run. One that takes longer is stopped.
constexpr std::chrono::seconds kPatienceForRank{2};

bool has_other_hosts(const std::optional<Cluster>& cluster) {
  return cluster && cluster->local_size() < cluster->size();
}

/// The caller has joined the channel.
std::uint64_t roster_key(std::string_view name) {
  const ChannelName channel(name);
  if (const std::optional<Roster> roster = Roster::existing(channel)) return roster->page().key;
  throw IoError(channel.label(), ": ", channel.roster().string(), " has been removed");
}

/// An end that closes after its hub has been told why already, and has nothing left there.
void run_while_hub_lives(Hub& hub, const std::function<bool()>& step) noexcept {
  try {
    hub.run_until(step);
  } catch (const std::exception&) {
    return;
  }
}

class HubInlet final : public Inlet {
 public:
  HubInlet(std::string_view name, const Pool& pool, const ReceiverOptions& options,
           std::function<void()> wake)
      : cluster_(*options.cluster),
        hub_(Hub::of(cluster_)),
        tray_(std::make_shared<remote::Tray>(std::move(wake))),
        sink_(std::make_shared<remote::Sink>(remote::Sink{std::string(name), pool.share(),
                                                          staging_stream(pool.location()),
                                                          options.lag, tray_, roster_key(name)})) {
    hub_.run([&] { end_ = hub_.inlets().open(sink_, options.allow_copy); });
    // So that it gets what a sender that is known of publishes from now on.
    run_while_hub_lives(hub_, [this, deadline = deadline_in(kPatienceForRank)] {
      return sink_->answered || !hub_.outlets().has_remote_sender(sink_->name) ||
             has_passed(deadline);
    });
  }

  ~HubInlet() override {
    run_while_hub_lives(hub_, [this, deadline = deadline_in(kPatienceForRank)] {
      hub_.inlets().close(end_);
      return !hub_.inlets().linked(*sink_) || has_passed(deadline);
    });
  }

  bool ready() const override { return tray_->ready(); }

  ChannelResult<Parcel> take() override {
    ChannelResult<Parcel> parcel = tray_->take();
    if (parcel) hub_.nudge();  // The sender may be waiting for the credit.
    return parcel;
  }

 private:
  const Cluster cluster_;
  Hub& hub_;
  const std::shared_ptr<remote::Tray> tray_;
  const std::shared_ptr<remote::Sink> sink_;
  std::uint64_t end_ = 0;
};

class HubOutlet final : public Outlet {
 public:
  HubOutlet(const Cluster& cluster, remote::Source source)
      : cluster_(cluster), hub_(Hub::of(cluster)) {
    hub_.run([&] { end_ = hub_.outlets().claim(std::move(source)); });
  }

  ~HubOutlet() override {
    run_while_hub_lives(hub_, [this] { return hub_.outlets().try_close(end_); });
  }

  void open() {
    hub_.run_until([this, deadline = deadline_in(kPatienceForRank)] {
      return hub_.outlets().try_open(end_, !has_passed(deadline));
    });
  }

  void admit_no_more() override {
    run_while_hub_lives(hub_, [this] {
      hub_.outlets().release(end_);
      return true;
    });
  }

 private:
  const Cluster cluster_;
  Hub& hub_;
  std::uint64_t end_ = 0;
};

}  // namespace

std::unique_ptr<Inlet> open_inlet(std::string_view name, const Pool& pool,
                                  const ReceiverOptions& options, std::function<void()> wake) {
  if (!has_other_hosts(options.cluster)) return nullptr;
  return std::make_unique<HubInlet>(name, pool, options, std::move(wake));
}

std::unique_ptr<Outlet> open_outlet(std::string_view name, const Location& location,
                                    const SenderOptions& options,
                                    std::function<void(std::exception_ptr)> fail) {
  if (!has_other_hosts(options.cluster)) return nullptr;
  remote::Source source = {std::string(name), location, options, std::move(fail), roster_key(name)};
  source.options.cluster.reset();
  auto outlet = std::make_unique<HubOutlet>(*options.cluster, std::move(source));
  outlet->open();
  return outlet;
}

}  // namespace cistern::detail
