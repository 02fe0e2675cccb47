#include <csignal>

#include "channel/local/fixture.hpp"
#include "support/child_process.hpp"

namespace cistern::test {
namespace {

const Role kScribbler("scribbler", [](Peer&) {
  Receiver receiver(kChannel, Device::cpu());
  Sender sender(kChannel, Device::cpu(), small_slots());
  send_words(sender, words_of(0), inline_stream());
  const Frame frame = must(receiver.try_receive());
  expect_a_crash();
  *const_cast<volatile std::uint32_t*>(frame.view<std::uint32_t>().data()) = 1;
});

TEST(ProcessesThatReceive, FaultIfTheyWriteToAHostFrame) {
  const RuntimeFolder folder;
  EXPECT_EQ(ChildProcess(kScribbler).wait(), -SIGSEGV);
}

}  // namespace
}  // namespace cistern::test
