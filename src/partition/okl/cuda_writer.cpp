#include <fmt/core.h>

#include "partition/okl/writer.hpp"

namespace cistern::detail::okl {
namespace {

/// A team of blocks runs an outer iteration. Blocks have one axis, which the inner loops cut up.
class CudaWriter final : public Writer {
 public:
  using Writer::Writer;

 private:
  void write_entry(const std::string& name) override {
    const auto& box = stage().lanes;
    const unsigned threads = box                 ? (*box)[0] * (*box)[1] * (*box)[2]
                             : stage().has_lanes ? kMostLanes
                                                 : kStridingThreads;
    open(fmt::format("CISTERN_KERNEL void __launch_bounds__({}{}) {}({}const okl::Plan okl_plan)",
                     threads, stage().pairs_blocks ? ", 2" : "", name, parameters()));
    line(fmt::format("const okl::Team<{}> okl_team(okl_plan);", stage().wide));
    if (stage().has_lanes) {
      line(fmt::format("const okl::Lanes okl_lanes({}, {}, {});", lanes(0), lanes(1), lanes(2)));
    }
    write_stage_body();
    close();
  }

  std::string trips_of_thread(const Loop& loop) {
    const std::string trips = spelling().trips(loop);
    if (loop.outer) return fmt::format("okl_team.outer({}, {})", loop.axis, trips);
    switch (loop.mapping) {
      case Loop::Mapping::Lane: return fmt::format("okl_lanes.trip({}, {})", loop.axis, trips);
      case Loop::Mapping::Spread: return fmt::format("okl_team.inner<{}>({})", loop.width, trips);
      case Loop::Mapping::Nested:
        return fmt::format("okl_team.nested<{}, {}>({})", loop.outer_width, loop.width, trips);
      case Loop::Mapping::Whole: break;
    }
    return fmt::format("okl::whole({})", trips);
  }

  void write_loop(const Stmt& statement) override {
    const Loop& loop = statement.loop;
    std::string first_only;
    for (const int axis : loop.idle_axes)
      first_only += fmt::format("if (okl_lanes.place[{}] == 0) ", axis);
    open(fmt::format("{}for (const auto {} : {})", first_only, trip_name(loop),
                     trips_of_thread(loop)));
    write_trip(statement);
    close();
  }

  void write_variable(const Variable& variable) override {
    const bool global_array = variable.storage == Storage::Constant && !variable.extents.empty();
    line((variable.storage == Storage::Shared ? "__shared__ "
          : global_array                      ? "__device__ "
                                              : "") +
         spelling().of(variable) + ';');
  }

  void write_unroll(const std::string& count) override {
    line(count.empty() ? "#pragma unroll" : "#pragma unroll " + count);
  }
};

}  // namespace

std::unique_ptr<Writer> cuda_writer(const Tree& tree, const Setting& setting) {
  return std::make_unique<CudaWriter>(tree, setting);
}

}  // namespace cistern::detail::okl
