#pragma once

#include <array>

#include "channel/roster.hpp"
#include "channel/sender/outbox.hpp"

namespace cistern::detail {

/// Copies a sender's figures to its roster, off the path of its frames.
class Meter {
 public:
  Meter(Outbox& outbox, RosterPage::Figures& figures);

  void update();

 private:
  struct Reading {
    os::Deadline time;
    std::uint64_t frames = 0;
    std::uint64_t bytes = 0;
  };

  Outbox& outbox_;
  RosterPage::Figures& figures_;
  Reading older_;
  Reading newer_;
};

}  // namespace cistern::detail
