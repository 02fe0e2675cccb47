#include <algorithm>

#include "partition/okl/translation.hpp"

// Decides which threads run which trips of the inner loops.

namespace cistern::detail::okl {
namespace {

using Box = std::array<std::int64_t, 3>;

double volume(const Box& box) {
  return static_cast<double>(box[0]) * static_cast<double>(box[1]) * static_cast<double>(box[2]);
}

void give_lanes(Stage& stage, const std::optional<Box>& box) {
  stage.has_lanes = true;
  if (box)
    stage.lanes = {static_cast<unsigned>((*box)[0]), static_cast<unsigned>((*box)[1]),
                   static_cast<unsigned>((*box)[2])};
  for (const Nest& nest : stage.nests) {
    for (Loop* loop : nest.loops) loop->mapping = Loop::Mapping::Lane;
    for (int axis = 0; axis < 3; ++axis) {
      if ((!box || (*box)[axis] > 1) && std::ranges::count(nest.loops, axis, &Loop::axis) == 0)
        nest.loops[0]->idle_axes.push_back(axis);
    }
  }
}

/// An `@exclusive` value lives in a thread, so each trip needs its own.
void give_exclusive_lanes(Stage& stage, const Setting& setting) {
  for (const Nest& nest : stage.nests) {
    if (nest.obstacle == nullptr) continue;
    refuse(nest.obstacle->place,
           "with @exclusive, move this into the innermost @inner loop or a nest of its own: ",
           "a loop holds at most one other, and beside it only reads what they leave alone");
  }
  const std::optional<Box> box = lanes_of(stage, setting.known());
  if (box && volume(*box) > kMostLanes) {
    refuse(stage.root->place, "with @exclusive, the @inner loops make at most ", kMostLanes,
           " trips, not ", (*box)[0], " x ", (*box)[1], " x ", (*box)[2]);
  }
  give_lanes(stage, box);
}

/// Whether one block fits the inner loops, as their author has then meant it to.
bool fits_a_block(const Stage& stage, const Box& box) {
  const auto fills = [&](const Nest& nest) {
    double trips = 1;
    for (const Loop* loop : nest.loops) trips *= static_cast<double>(trips_of(*loop).value_or(1));
    return trips == volume(box);
  };
  return stage.products.empty() && volume(box) <= (stage.shared ? kMostLanes : kStridingThreads) &&
         std::ranges::none_of(stage.nests, &Nest::obstacle) &&
         std::ranges::any_of(stage.nests, fills);
}

/// The longest loop goes to the whole team, and those within it to neighbouring threads.
void spread(const Nest& nest, Stage& stage, const Setting& setting) {
  const Known loosely = {.most_elements = setting.most_elements, .loose = true};
  const auto length = [&](const Loop* loop) {
    return trips_of(*loop, loosely).value_or(loop == nest.loops[0] ? kMostLanes : 32);
  };
  auto chosen = std::ranges::max_element(nest.loops, {}, length);
  if (length(*chosen) <= kStridingThreads) chosen = nest.loops.begin();
  unsigned width = 1;
  for (auto level = nest.loops.end() - 1; level != chosen; --level) {
    Loop& loop = **level;
    loop.mapping = Loop::Mapping::Nested;
    loop.width = width;
    width *=
        static_cast<unsigned>(std::clamp<std::int64_t>(length(&loop), 1, kStridingThreads / width));
    loop.outer_width = width;
  }
  (*chosen)->mapping = Loop::Mapping::Spread;
  (*chosen)->width = width;
  stage.widest = std::max(stage.widest, width);
}

}  // namespace

std::optional<Box> lanes_of(const Stage& stage, const Known& known) {
  Box box = {1, 1, 1};
  for (const Nest& nest : stage.nests) {
    for (const Loop* loop : nest.loops) {
      const std::optional<std::int64_t> trips = trips_of(*loop, known);
      if (!trips) return std::nullopt;
      box.at(loop->axis) = std::max(box.at(loop->axis), *trips);
    }
  }
  return box;
}

void map_nests(Stage& stage, const Setting& setting) {
  if (stage.exclusive) return give_exclusive_lanes(stage, setting);
  if (const std::optional<Box> box = lanes_of(stage, {}); box && fits_a_block(stage, *box))
    return give_lanes(stage, box);
  for (const Nest& nest : stage.nests) spread(nest, stage, setting);
}

}  // namespace cistern::detail::okl
