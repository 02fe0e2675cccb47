#include "memory/sharing/sockets.hpp"
#include "os/local_listener.hpp"
#include "support/backends.hpp"
#include "support/process_usage.hpp"
#include "support/temp_folder.hpp"

namespace cistern::test {
namespace {

struct Ticket {
  static constexpr const char* kName = "ticket";

  NativeHandle handle = file_of_size(1);
  int descriptor = 0;
};

/// Connects, leaves that number and hangs up. False if too many wait.
bool call(const std::filesystem::path& path, int number) {
  const std::optional<os::Handle> connection = os::connect_to(path);
  return connection && HandleSocket(NativeHandle(*connection)).send(Ticket{.descriptor = number});
}

TEST(LocalListener, TakesCallersInOrderAfterTheyHaveLeft) {
  const TempFolder folder;
  os::LocalListener listener(folder / "socket");
  int calls = 0;
  for (int taken = 0; taken < 100; ++taken) {
    while (calls < 100 && call(folder / "socket", calls)) ++calls;
    HandleSocket caller{NativeHandle(listener.accept().value())};
    EXPECT_EQ(caller.receive<Ticket>().value().descriptor, taken);
  }
  EXPECT_FALSE(listener.accept());
}

TEST(LocalListener, LeavesNothingOfThoseThatStillWait) {
  const TempFolder folder;
  const std::size_t handles = open_handles();
  {
    const os::LocalListener listener(folder / "socket");
    EXPECT_TRUE(call(folder / "socket", 1) && call(folder / "socket", 2));
  }
  EXPECT_EQ(open_handles(), handles);
  EXPECT_THROW(os::connect_to(folder / "socket"), std::system_error);
}

}  // namespace
}  // namespace cistern::test
