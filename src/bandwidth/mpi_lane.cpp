#include "bandwidth/tally.hpp"
#include "cluster/cluster_state.hpp"
#include "cluster/flow.hpp"

namespace cistern::detail {
namespace {

/// The leading end orders a batch of passes, both ends move it, and the other end answers that it
/// is done. So one clock times it, whichever way the bytes go. An order of none ends the sample.
template <class Flow, class Byte>
class MpiLane final : public Lane {
 public:
  MpiLane(ClusterState& cluster, std::size_t index, View<Byte> bytes, int peer, bool leads,
          bool either_on_gpu)
      : index_(index),
        bytes_(bytes),
        leads_(leads),
        control_{cluster.group().calls("bandwidth"), peer, static_cast<int>(2 * index)},
        stream_(staging_stream(bytes.location())),
        flow_({control_.communicator, peer, control_.tag + 1}, chunk_bytes_for(either_on_gpu),
              cluster.staging(), stream_ ? StreamRef(*stream_) : inline_stream()) {}

  void arm(const Pace& pace) override {
    pace_ = pace;
    stopped_ = false;
  }

  void release(LaneClock::time_point now) override {
    tally_.start(pace_, now);
    start_batch();
  }

  void advance() override {
    if (flow_.busy()) flow_.advance();
    if (step_ == Step::Ended || !told_.done() || !heard_.done() || flow_.busy()) return;
    if (step_ == Step::Listening) {
      move_batch();
    } else if (step_ == Step::Leaving) {
      step_ = Step::Ended;
    } else {
      if (!leads_) told_ = Request::send({}, control_);
      if (leads_ && !stopped_) tally_.count();
      start_batch();
    }
  }

  std::chrono::microseconds patience() const override { return {}; }
  bool reached() const override { return !leads_ || tally_.reached(); }
  void stop() override { stopped_ = true; }
  bool ended() const override { return step_ == Step::Ended; }

  void finish(std::span<double> rates) override {
    if (flow_.failure()) std::rethrow_exception(flow_.failure());
    if (leads_) rates[index_] = tally_.rate(bytes_.size());
  }

 private:
  enum class Step { Listening, Moving, Leaving, Ended };

  void start_batch() {
    if (!leads_) {
      heard_ = Request::receive(std::as_writable_bytes(std::span(&order_, 1)), control_);
      step_ = Step::Listening;
      return;
    }
    order_ = stopped_ || (!pace_.sustained && tally_.reached()) ? 0 : tally_.batch();
    told_ = Request::send(std::as_bytes(std::span(&order_, 1)), control_);
    if (order_ > 0) heard_ = Request::receive({}, control_);
    move_batch();
  }

  void move_batch() {
    for (int pass = 0; pass < order_; ++pass) flow_.push(bytes_);
    step_ = order_ > 0 ? Step::Moving : Step::Leaving;
  }

  const std::size_t index_;
  const View<Byte> bytes_;
  const bool leads_;
  const Address control_;
  const std::optional<Stream> stream_;
  Flow flow_;

  Pace pace_;
  Tally tally_;
  Step step_ = Step::Ended;
  bool stopped_ = false;
  int order_ = 0;
  Request told_;
  Request heard_;
};

}  // namespace

std::unique_ptr<Lane> make_mpi_lane(const Cluster& cluster, const LaneCopy& copy, int peer,
                                    bool leads, bool either_on_gpu) {
  ClusterState& state = ClusterState::of(cluster);
  if (copy.to.empty()) {
    return std::make_unique<MpiLane<Outflow, const std::byte>>(state, copy.index, copy.from, peer,
                                                               leads, either_on_gpu);
  }
  return std::make_unique<MpiLane<Inflow, std::byte>>(state, copy.index, copy.to, peer, leads,
                                                      either_on_gpu);
}

}  // namespace cistern::detail
