#include <algorithm>

#include "partition/okl/translation.hpp"

// What stands around the outer loops, and between them.

namespace cistern::detail::okl {
namespace {

/// Every thread works these out for itself, while others are at work.
void require_quiet(const Effects& effects, const Variables& written, Variables& steady,
                   const Place& place, const char* what) {
  if (effects.is_visible() || effects.written_outsider() != nullptr)
    refuse(place, what, " cannot write to anything");
  for (Variable* each : effects.reads) {
    steady.insert(each);
    if (each->storage == Storage::Global && written.contains(each)) {
      refuse(place, what, " cannot read '", each->name, "', which the kernel writes");
    }
  }
}

void require_declaration(Stmt& statement, const Variables& written, Variables& steady,
                         Tracer& tracer, const char* where) {
  if (statement.kind == Stmt::Kind::Alias) return;
  if (statement.is_loop(false))
    refuse(statement.place, "an @inner loop belongs in the innermost @outer loop");
  if (statement.kind != Stmt::Kind::Declare) {
    refuse(statement.place, "only declarations can stand ", where,
           "; move this into the innermost @outer loop");
  }
  for (const Variable* each : statement.variables) {
    if (each->storage != Storage::Private)
      refuse(each->place, "declare '", each->name, "' in the innermost @outer loop");
  }
  require_quiet(tracer.of({&statement}), written, steady, statement.place,
                "a declaration outside the innermost @outer loop");
}

/// Axes count from the innermost loop unless they are given, and those that are unused are closed
/// up.
void number_outer_axes(const Stage& stage) {
  const auto count = static_cast<int>(stage.outers.size());
  if (count > 3)
    refuse(stage.root->place, "there are at most three @outer loops around each other");
  std::vector<Loop*> order = stage.outers;
  for (int i = 0; i < count; ++i) {
    if (order[i]->axis < 0) order[i]->axis = count - 1 - i;
  }
  std::ranges::sort(order, {}, &Loop::axis);
  if (std::ranges::adjacent_find(order, {}, &Loop::axis) != order.end()) {
    refuse(stage.root->place, "two of these @outer loops have the same axis");
  }
  for (int i = 0; i < count; ++i) order[i]->axis = i;
}

Stage read_stage(Stmt& root, Tracer& tracer, const Setting& setting) {
  Stage stage = {.root = &root, .writes = tracer.of({&root}).writes, .cost = cost_of(root.body)};
  Stmt* level = &root;
  while (true) {
    Loop& loop = level->loop;
    stage.outers.push_back(&loop);
    require_quiet(tracer.of({loop.first, loop.limit, loop.step, loop.most}), stage.writes,
                  stage.steady, level->place, "the bounds of an @outer loop");
    const auto next =
        std::ranges::find_if(level->body, [](const Stmt* each) { return each->is_loop(true); });
    if (next == level->body.end()) break;
    for (Stmt* each : level->body) {
      if (each != *next)
        require_declaration(*each, stage.writes, stage.steady, tracer,
                            "beside an @outer loop within another");
    }
    level = *next;
  }
  if (const Variable* outsider = tracer.of(level->body).written_outsider()) {
    refuse(level->place, "this @outer loop writes '", outsider->name,
           "', which is not declared in its body");
  }
  number_outer_axes(stage);
  place_barriers(level->body, stage, tracer, setting.partitions == 0);
  if (stage.nests.empty() && stage.products.empty())
    refuse(level->place, "this @outer loop needs an @inner loop");
  map_nests(stage, setting);

  const bool may_spread = !stage.shared && !stage.has_lanes;
  const Loop& first = *stage.outers.front();
  const bool single = stage.outers.size() == 1;
  stage.listed =
      may_spread && single && setting.partitions != 0 && trips_of(first) == setting.partitions;
  // Blocks wait for each other through memory that only the runner has.
  stage.wide = stage.listed ||
               (may_spread && (setting.compute_capability == 0 || (single && !stage.barriers)));
  return stage;
}

}  // namespace

std::vector<Stage> find_stages(const Tree& tree, const Setting& setting) {
  Tracer tracer(tree);
  const Body& body = *tree.kernel->body;
  const Variables written = tracer.of(body).writes;
  std::vector<Stage> stages;
  Variables steady;
  for (Stmt* each : body) {
    if (each->is_loop(true)) {
      stages.push_back(read_stage(*each, tracer, setting));
      stages.back().steady.merge(steady);
    } else if (each->kind != Stmt::Kind::Barrier) {
      require_declaration(*each, written, steady, tracer, "outside the @outer loops");
    }
  }
  if (stages.empty())
    refuse(tree.kernel->place, "the kernel '", tree.kernel->name, "' needs an @outer loop");
  return stages;
}

}  // namespace cistern::detail::okl
