#pragma once

#include <array>
#include <memory>

#include "cistern/core/dtype.hpp"
#include "cistern/jit/kernel_source.hpp"
#include "partition/okl/effects.hpp"
#include "partition/okl/estimate.hpp"
#include "partition/runtime/plan.hpp"

namespace cistern::detail::okl {

using cistern::okl::kMostLanes;
using cistern::okl::kStridingThreads;
using cistern::okl::Method;
using cistern::okl::Plan;
using cistern::okl::Seat;

/// A matrix for `MATMUL`.
struct Operator {
  std::string name;
  DType dtype = DType::Float64;
  int rows = 0;
  int columns = 0;
  std::vector<double> values;  ///< By columns, if it is static.
};

/// What a translation is for.
struct Setting {
  Known known() const { return {.most_elements = most_elements}; }

  int compute_capability = 0;  ///< 0 for the CPU.

  // The runner's, whose arrays do not overlap.
  std::string prelude;
  std::vector<Operator> operators;
  std::int64_t partitions = 0;
  std::optional<std::int64_t> most_elements;
};

/// Inner loops, each within the one before.
struct Nest {
  std::vector<Loop*> loops;
  /// Why the first loop must run all that is within it on one thread, if it must.
  const Stmt* obstacle = nullptr;
};

/// One of a kernel's outermost loops, which is a launch.
struct Stage {
  Stmt* root = nullptr;
  std::vector<Loop*> outers;
  std::vector<Nest> nests;
  std::vector<const Stmt*> products;
  Variables writes;
  Variables steady;  ///< Read with no barrier around it, as nothing of that name is written then.
  double cost = 0;
  bool shared = false;
  bool exclusive = false;
  bool barriers = false;

  /// Each thread of a block has one place along the inner axes, in all nests.
  bool has_lanes = false;
  std::optional<std::array<unsigned, 3>> lanes;  ///< If the arguments do not decide.

  bool wide = false;    ///< An outer iteration may have several blocks, or all the CPU's threads.
  bool listed = false;  ///< And the outer iterations are the runner's partitions.
  unsigned widest = 1;  ///< The most threads that one trip of an inner loop takes.

  std::string entry;
  std::uint32_t scratch_bytes = 0;
  bool pairs_blocks = false;  ///< A multiprocessor must have registers for two.
};

struct Translation {
  /// What compiles one of the stages, with the options of the OKL's `source`.
  KernelSource unit(const Stage& stage, const KernelSource& source) const;

  /// The text without the runtime and the marks of lines.
  std::string readable() const;

  std::unique_ptr<Tree> tree;
  std::vector<Stage> stages;
  std::string text;
  bool for_cuda = false;
};

/// Throws `CompileError` with the file and line of what it refuses.
Translation translate(const KernelSource& source, const Setting& setting);

std::vector<std::string> kernel_names(const KernelSource& source);

// The passes.

/// Checks how the kernel's loops nest, and decides how they fall to threads.
std::vector<Stage> find_stages(const Tree& tree, const Setting& setting);

/// Part of that: for an inner loop that is in no other.
void add_nest(Stmt& top, Stage& stage, Tracer& tracer);
void map_nests(Stage& stage, const Setting& setting);

/// Part of that: for the body of the innermost outer loop.
void place_barriers(const Body& body, Stage& stage, Tracer& tracer, bool arrays_may_overlap);

/// The most inner trips along each axis, if they can be known.
std::optional<std::array<std::int64_t, 3>> lanes_of(const Stage& stage, const Known& known);

/// C++ for `cistern::okl`, from the files in `partition/runtime`.
std::string runtime_text(bool for_cuda, bool with_products);

}  // namespace cistern::detail::okl
