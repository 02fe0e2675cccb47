#pragma once

#include "channel/faults/linux/forked.hpp"

namespace cistern::test {

/// A child that is there to be killed, and how many of them a test can afford.
using Victim = Forked;
inline constexpr int kVictims = kSanitized ? 250 : 1000;

}  // namespace cistern::test
