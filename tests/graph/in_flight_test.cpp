#include <thread>

#include "graph/fixture.hpp"
#include "support/gate.hpp"

namespace cistern::test {
namespace {

using GatedGraphs = GraphTest;

TEST_P(GatedGraphs, QueuedFramesKeepTheirOwnValuesAndNothingWaits) {
  const BlockRef list = add("list", sieve(2), {1, 2, 3});
  const BlockRef shift = add("shift", affine(0), list["out"]);
  const BlockRef sum = add("sum", total(), shift["out"]);
  Buffer<Word> results = to_device(Words(4));
  sum["out"].bind(results.view().slice(0, 1));
  graph().set_profiling(Profiling::PerBlock);
  run(sum["out"]);

  Gate gate(stream());
  for (Word frame = 1; frame < 4; ++frame) {
    shift["offset"].set(frame);
    sum["out"].bind(results.view().slice(frame, 1));
    update();
    EXPECT_EQ(list["out"].count().kept, 2U);
    EXPECT_TRUE(graph().time() && sum.time());
  }
  gate.open();
  EXPECT_EQ(to_host(results), Words({4, 6, 8, 10}));
}

TEST_P(GatedGraphs, BlocksAndBuffersMayGoWhileAFrameIsQueued) {
  Buffer<Word> result = to_device(Words(3));
  const BlockRef first = add("first", affine(1), {1, 2, 3});
  add("last", affine(10), first["out"])["out"].bind(result);
  graph().compile(stream());
  const Stream other(device());
  pool().reserve(256, 8);

  Gate gate(stream());
  update();
  graph().remove(first);
  graph().remove(graph()["last"]);
  update();
  // The host gets no block that the queued frame still needs.
  std::vector<Buffer<Word>> taken;
  for (int i = 0; i < 8; ++i) {
    taken.push_back(pool().allocate<Word>(3));
    fill(taken.back().view().bytes(), std::byte{0xFF}, other);
  }
  gate.open();
  other.wait();
  EXPECT_EQ(to_host(result), Words({12, 13, 14}));
}

TEST_P(GatedGraphs, FramesOnSeveralStreamsRunInOrder) {
  const BlockRef block = graph().add("block", bump(0));
  const BlockRef doubled = graph().add("doubled", mix());
  Buffer<Word> state = to_device<Word>({0});
  block["data"].bind(state);
  graph().connect(block["data"], doubled["in"]);
  graph().connect(block["data"], doubled["other"]);
  run(doubled["out"]);

  const Stream other(device());
  Gate gate(stream());
  block["amount"].set(1);
  update();
  block["amount"].set(10);
  graph().update(other);
  EXPECT_FALSE(other.done());
  gate.open();
  EXPECT_EQ(doubled["out"].download<Word>(other), Words({22}));
}

/// Each of two kernels raises a flag, and waits some seconds at most for the other's.
TEST_P(GatedGraphs, IndependentBranchesRunAtOnce) {
  if (!on_gpu() && device().properties().processors < 2) GTEST_SKIP() << "there is only one core";
  const KernelSource source = {R"(
CISTERN_KERNEL void meet(unsigned* met, unsigned long flags, int own) {
  for (auto i : cistern::items(1)) {
    volatile unsigned* flag = reinterpret_cast<unsigned*>(flags);
    flag[own] = 1;
    for (long tries = cistern::kOnGpu ? 1L << 24 : 1L << 34; tries > 0 && !flag[1 - own];) --tries;
    met[i] = flag[1 - own];
  }
})",
                               "meet"};
  const Buffer<Word> flags = to_device<Word>({0, 0});
  for (const int own : {0, 1}) {
    graph().add(std::to_string(own),
                kernel_block(source, {Port::output<Word>("met", 1),
                                      Port::parameter(
                                          "flags", reinterpret_cast<std::uintptr_t>(flags.data())),
                                      Port::parameter("own", own)}));
  }
  EXPECT_EQ(run(graph()["0"]["met"]), Words({1}));
  EXPECT_EQ(read(graph()["1"]["met"]), Words({1}));
}

CISTERN_ON_EVERY_BACKEND(GatedGraphs);

using Contexts = GraphTest;

TEST_P(Contexts, MayEndWhileARegionRuns) {
  Buffer<Word> result = to_device(Words(100'000));
  {
    GraphContext brief(device());
    brief.add("step", bump(1), brief.add("for", for_region(50)))["data"].bind(result);
    brief.update(stream());
  }
  EXPECT_EQ(to_host(result), Words(100'000, 50));
}

TEST_P(Contexts, RunSideBySideOnOnePoolAndCache) {
  const ModuleCache modules(device());
  std::vector<Words> results(4);
  std::vector<std::jthread> threads;
  threads.reserve(results.size());
  for (Word own = 0; own < results.size(); ++own) {
    threads.emplace_back([&, own, input = to_device(Words{own})] {
      const Stream queue(device());
      GraphContext context(pool(), modules);
      const BlockRef block = context.add("block", affine(0));
      block["in"].bind(input);
      for (int frame = 1; frame <= 20; ++frame) {
        block["offset"].set(frame);
        context.update(queue);
      }
      results[own] = block["out"].download<Word>(queue);
    });
  }
  threads.clear();
  EXPECT_EQ(results, std::vector<Words>({{20}, {21}, {22}, {23}}));
}

CISTERN_ON_EVERY_BACKEND(Contexts);

}  // namespace
}  // namespace cistern::test
