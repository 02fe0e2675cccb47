#include "os/waiting.hpp"

#include <gtest/gtest.h>

#include <future>
#include <vector>

#include "cistern/memory/sharing.hpp"

namespace cistern::test {
namespace {

// More sleepers than Windows has events for, woken through another mapping as by another process.
TEST(SharedWord, WakesEverySleeper) {
  using Word = std::atomic<std::uint32_t>;
  const Allocation memory(Location::host().with_sharing(), 8192);
  const Allocation imported = import_memory(export_memory(memory));
  const Word& heard = static_cast<Word*>(memory.data())[1500];
  Word& told = static_cast<Word*>(imported.data())[1500];

  const os::Deadline deadline = os::Deadline::clock::now() + std::chrono::minutes(1);
  std::vector<std::future<bool>> sleepers(12);
  for (std::future<bool>& sleeper : sleepers) {
    sleeper = std::async(std::launch::async, [&] {
      while (heard == 0) os::sleep_while(heard, 0, deadline);
      return os::Deadline::clock::now() < deadline;
    });
  }
  EXPECT_EQ(sleepers.back().wait_for(std::chrono::milliseconds(100)), std::future_status::timeout);
  told = 1;
  os::wake_all(told);
  for (std::future<bool>& sleeper : sleepers) EXPECT_TRUE(sleeper.get());
}

}  // namespace
}  // namespace cistern::test
