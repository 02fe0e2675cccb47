#pragma once

#include <array>

namespace cistern::bench {

/// Two processors that this process may use: if it can, of different cores in one package. Throws
/// `Unavailable` if it has only one.
std::array<int, 2> pick_cores();

/// Keeps the calling thread on one processor. Threads that it starts later inherit that.
void pin_to(int processor);

}  // namespace cistern::bench
