#pragma once

#include <map>

#include "channel/remote/downlink.hpp"

namespace cistern::detail::remote {

/// This rank's receivers, and their links. For the hub's thread alone.
class Inlets {
 public:
  Inlets(Wire& wire, StagingPools& staging) : wire_(wire), staging_(staging) {}

  /// Gives the receiver's number.
  std::uint64_t open(std::shared_ptr<Sink> sink, bool allow_copy);
  void close(std::uint64_t end);

  /// Whether a sender may still write to its pool.
  bool linked(const Sink& sink) const;

  /// Ignores what is not for receivers.
  void handle(const Mail& mail);

  /// Whether it got anywhere.
  bool advance();
  bool transferring() const;
  bool empty() const { return sinks_.empty() && links_.empty(); }

  /// Has every receiver throw `error`, after the frames that it has. Calls no MPI.
  void report(const std::exception_ptr& error);
  void close_all();

 private:
  void answer(const std::shared_ptr<Sink>& sink, const Mail& mail);

  Wire& wire_;
  StagingPools& staging_;
  std::uint64_t opened_ = 0;
  std::map<std::uint64_t, std::shared_ptr<Sink>> sinks_;
  std::map<std::pair<int, std::uint64_t>, Downlink> links_;  // By the sender's rank and number.
};

}  // namespace cistern::detail::remote
