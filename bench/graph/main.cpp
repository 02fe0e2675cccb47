#include <fmt/core.h>

#include <cstdio>

#include "cistern/core/counters.hpp"
#include "cistern/graph/expression.hpp"
#include "graph/by_hand.hpp"
#include "graph/chain.hpp"
#include "graph/heap.hpp"
#include "support/timing.hpp"

namespace cistern::bench {
namespace {

struct Row {
  std::string name;
  std::function<void()> queue;
};

/// Times each row until its call returns, and until its work has run.
void print(const std::string& title, const std::vector<Row>& rows, int runs, StreamRef stream) {
  std::vector<std::function<void()>> calls, frames;
  for (const Row& row : rows) {
    calls.push_back(row.queue);
    frames.emplace_back([&] { row.queue(), stream.wait(); });
  }
  const std::vector<Timing> call = measure(calls, runs, [&] { stream.wait(); });
  const std::vector<Timing> frame = measure(frames, runs);
  fmt::print("\n| {} | Call, µs | Call and wait, µs | Of the first | Allocations: driver, heap |\n",
             title);
  fmt::print("|---|---|---|---|---|\n");
  for (std::size_t i = 0; i < rows.size(); ++i) {
    frames[i]();
    const Counters before = counters();
    const std::uint64_t heap_before = heap_allocations();
    frames[i]();
    const std::uint64_t heap = heap_allocations() - heap_before;
    fmt::print("| {} | {} | {} | {:.3f} | {}, {} |\n", rows[i].name, to_string(call[i], 1),
               to_string(frame[i], 1), frame[i].median_us / frame[0].median_us,
               (counters() - before).driver_allocations, heap);
  }
}

void print_chain(int kernels, Pool& pool, StreamRef stream) {
  constexpr std::size_t kFloats = 256;
  Buffer<float> memory = pool.allocate<float>(kFloats, stream);
  fill(memory.view().bytes(), std::byte{0}, stream);
  const View<float> data = memory.view();
  const std::unique_ptr<ByHand> hand = chain_by_hand(kernels, data, stream);
  Chain chain(kernels, hand ? Language::Cuda : Language::Portable, data, pool);
  Chain portable(kernels, Language::Portable, data, pool);

  std::vector<PortRef> addends;
  addends.reserve(chain.blocks.size());
  for (const BlockRef& block : chain.blocks) addends.push_back(block["addend"]);
  int turn = 0;
  std::vector<Row> rows;
  const auto add_hot_rows = [&](const char* which, int stride) {
    const auto node = [&, stride] { return (kernels / 2 + ++turn * stride) % kernels; };
    if (hand) {
      rows.push_back({fmt::format("By hand: patch {} node", which), [&, node] {
                        const int patched = node();
                        hand->patch(patched, static_cast<float>(turn));
                        hand->launch_graph();
                      }});
    }
    rows.push_back({fmt::format("Hot update of {} node", which), [&, node] {
                      const PortRef& addend = addends[node()];
                      addend.set(turn);
                      chain.graph.update(stream);
                    }});
  };
  if (hand) rows.push_back({"By hand: graph launch", [&] { hand->launch_graph(); }});
  rows.push_back({"Unchanged", [&] { chain.graph.update(stream); }});
  add_hot_rows("the same", 0);
  add_hot_rows("another", 7);
  rows.push_back({"Warm update of one grid", [&, threads = 256U]() mutable {
                    chain.blocks.back().set_grid(Grid{{1}, {threads = threads == 256 ? 288 : 256}});
                    chain.graph.update(stream);
                  }});
  if (hand && kernels == 100) {
    rows.push_back({"Unchanged, portable kernels", [&] { portable.graph.update(stream); }});
    rows.push_back({"By hand: launches on a stream", [&] { hand->launch_each(); }});
  }
  print(fmt::format("{} kernels", kernels), rows, 1000, stream);
  if (kernels != 100) return;

  rows.clear();
  if (hand) rows.push_back({"By hand", [&] { hand->rebuild(), hand->launch_graph(); }});
  rows.push_back({"One connection is made anew", [&] {
                    chain.graph.disconnect(chain.blocks[1]["data"]);
                    chain.graph.connect(chain.blocks[0]["data"], chain.blocks[1]["data"]);
                    chain.graph.update(stream);
                  }});
  rows.push_back(
      {"Every block is replaced", [&] { chain.replace_blocks(), chain.graph.update(stream); }});
  print("Cold rebuild of 100 kernels", rows, 200, stream);
}

void print_fusion(Pool& pool, StreamRef stream) {
  constexpr std::size_t kFloats = (std::size_t{1} << 30) / sizeof(float);
  Buffer<float> in = pool.allocate<float>(kFloats, stream);
  Buffer<float> out = pool.allocate<float>(kFloats, stream);
  fill(in.view().bytes(), std::byte{0x3F}, stream);
  GraphContext graph(pool);
  const auto x = Expression::input<float>("x");
  const BlockRef block = graph.add(
      "fused",
      elementwise_block({{"y", sqrt(abs(x * Expression::parameter("gain", 2.0F) + 1)) - 2}}));
  block["x"].bind(in);
  block["y"].bind(out);
  print("1 GiB of float32",
        {{"Copy", [&] { copy(in, out, stream); }},
         {"Five fused operations", [&] { graph.update(stream); }}},
        pool.device().is_cpu() ? 10 : 100, stream);
}

}  // namespace
}  // namespace cistern::bench

int main(int argc, char** argv) try {
  using namespace cistern;
  if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
    fmt::print(stderr, "usage: cistern_bench_graph [auto|cpu|cuda]\n");
    return 2;
  }
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  const Device device = Device::parse(argc == 2 ? argv[1] : "auto");
  const Stream stream(device);
  Pool pool(device);
  fmt::print("{}: {}\n", device.name(), device.properties().model);
  fmt::print("Figures are medians, with the 10th and 90th percentiles in brackets.\n");
  for (const int kernels : {10, 100, 1000}) bench::print_chain(kernels, pool, stream);
  bench::print_fusion(pool, stream);
} catch (const std::exception& error) {
  fmt::print(stderr, "cistern_bench_graph: {}\n", error.what());
  return 1;
}
