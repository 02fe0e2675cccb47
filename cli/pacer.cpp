#include "pacer.hpp"

#include <thread>

namespace cistern::cli {

bool Pacer::wait() {
  const auto elapsed = [&] { return Seconds(Clock::now() - start_); };
  // A sleep overshoots by about this much, which high rates must be allowed to make up for.
  constexpr std::chrono::milliseconds kSlack(1);
  if (elapsed() > due_ + kSlack) due_ = elapsed();
  while (!interrupted() && elapsed() < due_) {
    std::this_thread::sleep_for(std::min<Seconds>(due_ - elapsed(), kInterruptCheck));
  }
  due_ += period_;
  return !interrupted();
}

}  // namespace cistern::cli
