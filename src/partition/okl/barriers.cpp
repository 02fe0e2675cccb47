#include <algorithm>

#include "partition/okl/translation.hpp"

// The body of an outer loop, apart from its inner loops, runs on every thread of a team, each with
// its own copy of the variables. That is the same as running it once, given two things: a write
// that others can see is left to one thread, and a barrier parts it from the reads around it.

namespace cistern::detail::okl {
namespace {

/// The most that some thread may have done since the last barrier.
enum class Since : std::uint8_t { Nothing, Read, Written };

class BarrierPlacer {
 public:
  BarrierPlacer(Stage& stage, Tracer& tracer, bool arrays_may_overlap)
      : stage_(stage), tracer_(tracer), arrays_may_overlap_(arrays_may_overlap) {}

  void walk(const Body& body) {
    for (Stmt* each : body) visit(*each);
  }

  /// The block's last iteration may still be using its shared memory.
  void follow_another_iteration() { since_ = Since::Written; }

 private:
  void visit(Stmt& statement) {
    using enum Stmt::Kind;
    if (statement.is_loop(true)) {
      refuse(statement.place,
             "an @outer loop stands directly in the kernel, or alone in another @outer loop");
    }
    if (statement.kind == Barrier) return;  // Wherever one is needed, it is placed anyway.
    if (statement.kind == Label) since_ = Since::Written;
    if (statement.kind == Parallel) {
      add_nest(statement, stage_, tracer_);
      return write(statement);
    }
    const Effects effects = tracer_.of({&statement});
    if (statement.kind == Multiply) return multiply(statement, effects);
    if (!effects.parallel) refuse_exclusive(effects, statement);
    if (!effects.parallel && !effects.jumps && !effects.is_visible())
      return read(statement, effects);
    if (!effects.parallel && !effects.jumps && statement.kind != Declare &&
        effects.written_outsider() == nullptr) {
      statement.leader_only = true;
      return write(statement);
    }
    descend(statement);
  }

  void descend(Stmt& statement) {
    using enum Stmt::Kind;
    Effects header = tracer_.of({statement.value, statement.step});
    const Effects start = tracer_.of(statement.start);
    const bool simple =
        statement.kind == Declare || statement.kind == Evaluate || statement.kind == Atomic;
    if (simple || header.is_visible() || start.is_visible()) {
      refuse(statement.place,
             "outside an @inner loop, a write to an array must be a statement that changes nothing "
             "else");
    }
    refuse_exclusive(header, statement);
    refuse_exclusive(start, statement);
    read(statement, start);
    if (statement.kind == For || statement.kind == Do) {
      statement.sync_in_header = sees_changes(header);
      stage_.barriers = stage_.barriers || statement.sync_in_header;
      since_ = Since::Written;  // By the trip before.
    } else {
      read(statement, header);
    }
    const Since before = since_;
    walk(statement.body);
    if (statement.kind == Block) return;
    const Since after = std::exchange(since_, before);
    walk(statement.otherwise);
    since_ = statement.kind == Switch ? Since::Written : std::max(since_, after);
  }

  void multiply(Stmt& statement, const Effects& effects) {
    refuse_exclusive(effects, statement);
    if (tracer_.of({statement.value}).is_visible())
      refuse(statement.place, "the arguments of a MATMUL cannot write to anything");
    if (const Variable* outsider = effects.written_outsider()) {
      refuse(statement.place, "a MATMUL cannot write '", outsider->name,
             "'; give it an array of the kernel, or a @shared one");
    }
    stage_.products.push_back(&statement);
    write(statement);
  }

  static void refuse_exclusive(const Effects& effects, const Stmt& statement) {
    for (const Variable* each : effects.named) {
      if (each->storage != Storage::Exclusive) continue;
      refuse(statement.place, "'", each->name,
             "' is @exclusive, so only an innermost @inner loop can use it");
    }
  }

  bool sees_changes(const Effects& effects) const {
    return std::ranges::any_of(effects.reads, [&](Variable* each) {
      return each->storage == Storage::Shared ||
             (each->storage == Storage::Global &&
              (stage_.writes.contains(each) || (arrays_may_overlap_ && !each->restricted)));
    });
  }

  void read(Stmt& statement, const Effects& effects) {
    if (!sees_changes(effects)) return;
    if (since_ == Since::Written) sync_before(statement);
    since_ = Since::Read;
  }

  void write(Stmt& statement) {
    if (since_ != Since::Nothing) sync_before(statement);
    since_ = Since::Written;
  }

  void sync_before(Stmt& statement) { statement.sync_before = stage_.barriers = true; }

  Stage& stage_;
  Tracer& tracer_;
  const bool arrays_may_overlap_;
  Since since_ = Since::Nothing;
};

}  // namespace

void place_barriers(const Body& body, Stage& stage, Tracer& tracer, bool arrays_may_overlap) {
  for (const Variable* each : tracer.of(body).declared) {
    stage.shared = stage.shared || each->storage == Storage::Shared;
    stage.exclusive = stage.exclusive || each->storage == Storage::Exclusive;
  }
  BarrierPlacer placer(stage, tracer, arrays_may_overlap);
  if (stage.shared) placer.follow_another_iteration();
  placer.walk(body);
}

}  // namespace cistern::detail::okl
