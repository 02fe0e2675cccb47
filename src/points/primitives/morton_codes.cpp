#include "cistern/points/morton_codes.hpp"

#include "cistern/points/voxel_grid_options.hpp"
#include "core/stream_state.hpp"
#include "points/primitives/arguments.hpp"
#include "points/primitives/morton_job.hpp"
#include "points/primitives/primitives.hpp"

namespace cistern {

void morton_codes(const MortonCodesArgs& args, StreamRef stream) {
  constexpr detail::ArgumentCheck kCheck("morton_codes");
  validate({.leaf = args.leaf});
  const detail::PointSource source = detail::point_source(args.points, "morton_codes");
  const detail::Argument count("count", args.count);
  const detail::Argument codes("codes", args.codes);
  const detail::Argument indices("indices", args.indices);
  kCheck.length(source.count);
  kCheck.same_size(codes, "points", source.count);
  kCheck.same_size(indices, "points", source.count);
  if (!args.count.empty()) kCheck.one_element(count);
  kCheck.use({{"points", args.points.bytes()}, count}, {codes, indices}, stream);

  const detail::MortonJob job = {.source = source,
                                 .count = args.count.empty() ? nullptr : args.count.data(),
                                 .inverse_leaf = 1.0 / args.leaf,
                                 .origin = args.origin,
                                 .codes = args.codes.data(),
                                 .indices = args.indices.data(),
                                 .fault = detail::StreamState::of(stream).fault_slot()};
  detail::primitives_of(stream.device()).morton_codes(job, stream);
}

}  // namespace cistern
