#include <thread>

#include "channel/patterns.hpp"
#include "cistern/interop/mpi.hpp"
#include "support/backends.hpp"

// Each of these starts and finalises MPI, so it needs a job to itself.

namespace cistern::test {
namespace {

TEST(OwnMpi, SingleThreadedServesAllButRemoteChannels) {
  EXPECT_THAT([] { cluster_from(MPI_COMM_WORLD); }, throws<InvalidState>("MPI is not running"));
  MPI_Init(nullptr, nullptr);
  EXPECT_THAT([] { cluster_from(MPI_COMM_NULL); }, throws<InvalidArgument>("is null"));
  const Cluster world = Cluster::world();
  EXPECT_THAT(cluster_from(MPI_COMM_WORLD).all_gather(world.rank()), testing::ElementsAre(0, 1));

  const auto too_low = throws<InvalidState>("MPI_THREAD_MULTIPLE");
  EXPECT_THAT([&] { Sender(kChannel, Location::host(), {.cluster = world}); }, too_low);
  EXPECT_THAT([&] { Receiver(kChannel, Location::host(), {.cluster = world}); }, too_low);
  std::thread([&] { EXPECT_THAT([&] { world.barrier(); }, too_low); }).join();
  EXPECT_NO_THROW(Sender(kChannel, Location::host(), {.cluster = cluster_from(MPI_COMM_SELF)}));
  MPI_Finalize();
}

TEST(OwnMpi, FinalisingEndsTheChannelsThatAreOpen) {
  int level = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &level);
  const Cluster cluster = cluster_from(MPI_COMM_WORLD);
  const auto finalised = throws<InvalidState>("MPI has been finalised");
  if (cluster.rank() == 0) {
    Sender sender(kChannel, Location::host(), {.cluster = cluster});
    ASSERT_EQ(sender.wait_for_receivers(1, kPatience), ChannelStatus::Ok);
    for (std::uint64_t i = 0; i < 12; ++i) send_words(sender, words_of(i), inline_stream());
    MPI_Finalize();
    EXPECT_THAT([&] { return sender.loan<int>(1); }, finalised);
  } else {
    Receiver receiver(kChannel, Location::host(), {.cluster = cluster});
    for (std::uint64_t i = 0; i < 12; ++i) expect_words(receiver, i, inline_stream());
    EXPECT_EQ(receiver.receive(kPatience).status(), ChannelStatus::SenderLost);
    MPI_Finalize();
    EXPECT_THAT([&] { return receiver.receive(kPatience); }, finalised);
  }
  EXPECT_THAT([&] { cluster.barrier(); }, finalised);
  EXPECT_THAT([&] { Receiver(kChannel, Location::host(), {.cluster = cluster}); }, finalised);
}

}  // namespace
}  // namespace cistern::test
