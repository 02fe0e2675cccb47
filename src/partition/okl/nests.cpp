#include <algorithm>

#include "partition/okl/translation.hpp"

// Checks an inner loop and those within it.

namespace cistern::detail::okl {
namespace {

bool meet(const Variables& some, const Variables& others) {
  return std::ranges::any_of(some, [&](Variable* each) { return others.contains(each); });
}

class NestReader {
 public:
  NestReader(Stmt& top, Variables& steady, Tracer& tracer) : tracer_(tracer), steady_(steady) {
    const Effects all = tracer.of({&top});
    for (const Variable* each : all.declared) {
      if (each->storage != Storage::Private)
        refuse(each->place, "declare '", each->name, "' before the @inner loop");
    }
    std::ranges::copy_if(all.writes, std::inserter(changing_, changing_.end()),
                         [](const Variable* each) { return each->storage != Storage::Private; });
    read_loop(top, 0);
    if (nest_.obstacle != nullptr) nest_.loops.resize(1);
  }

  Nest nest() const { return nest_; }

 private:
  /// Gives the number of levels from this loop down.
  int read_loop(Stmt& statement, unsigned axes_around) {
    Loop& loop = statement.loop;
    if (loop.outer) refuse(statement.place, "an @outer loop cannot be within an @inner loop");
    const Effects bounds = tracer_.of({loop.first, loop.limit, loop.step, loop.most});
    if (!bounds.writes.empty() || bounds.prints)
      refuse(statement.place, "the bounds of an @inner loop cannot write to anything");
    const Effects inside = tracer_.of(statement.body);
    if (const Variable* outsider = inside.written_outsider()) {
      refuse(statement.place, "this @inner loop writes '", outsider->name,
             "', which is not declared in its body; declare it there, or as @exclusive or @shared");
    }
    if (meet(bounds.reads, inside.writes))
      refuse(statement.place, "this @inner loop writes what its own bounds read");
    if (std::ranges::any_of(bounds.named, is_exclusive))
      refuse(statement.place, "the bounds of an @inner loop cannot be @exclusive");
    if (may_change(bounds.reads)) hinder(statement);

    nest_.loops.push_back(&loop);
    narrow(statement, inside);
    const unsigned own_axis = loop.axis >= 0 ? 1U << loop.axis : 0;
    const int below = inside.parallel ? read_between(statement.body, axes_around | own_axis) : 0;
    if (below == 3)
      refuse(statement.place, "there are at most three @inner loops around each other");
    if (loop.axis < 0) loop.axis = below;
    if ((axes_around >> loop.axis & 1) != 0 || has_axis(statement.body, loop.axis)) {
      refuse(statement.place, "two of these @inner loops have the same axis");
    }
    return below + 1;
  }

  static bool is_exclusive(const Variable* variable) {
    return variable->storage == Storage::Exclusive;
  }

  static bool has_axis(const Body& body, int axis) {
    return std::ranges::any_of(body, [&](const Stmt* each) {
      return each->loop.axis == axis || has_axis(each->body, axis) ||
             has_axis(each->otherwise, axis);
    });
  }

  /// Statements around further inner loops. Several threads run these, with no barrier.
  int read_between(const Body& body, unsigned axes_around) {
    using enum Stmt::Kind;
    int levels = 0;
    for (Stmt* each : body) {
      if (each->kind == Barrier || each->kind == Multiply) {
        refuse(each->place,
               "a barrier or a MATMUL cannot be within an @inner loop; end the loop before it");
      }
      const Effects effects = tracer_.of({each});
      int more = 0;
      if (each->kind == Parallel) {
        more = read_loop(*each, axes_around);
      } else if (effects.parallel) {
        if (each->kind != If && each->kind != Block) hinder(*each);
        check_between(*each, tracer_.of({each->value}));
        more = read_between(each->body, axes_around);
        if (const int other = read_between(each->otherwise, axes_around); other != 0) {
          if (more != 0) hinder(*each);
          more = std::max(more, other);
        }
      } else {
        check_between(*each, effects);
      }
      if (levels != 0 && more != 0) hinder(*each);
      levels = std::max(levels, more);
    }
    return levels;
  }

  void check_between(const Stmt& statement, const Effects& effects) {
    if (effects.is_visible() || may_change(effects.reads) ||
        std::ranges::any_of(effects.named, is_exclusive))
      hinder(statement);
  }

  /// If not, the launch sees to it that they have no other name.
  bool may_change(const Variables& reads) {
    if (meet(reads, changing_)) return true;
    steady_.insert(reads.begin(), reads.end());
    return false;
  }

  void hinder(const Stmt& statement) {
    if (nest_.obstacle == nullptr) nest_.obstacle = &statement;
  }

  /// Takes the limit from `if (i < n) ...` or `if (i >= n) continue;`, so that a small partition
  /// does not count up to the largest, and the CPU's vectors need no mask.
  void narrow(Stmt& statement, const Effects& inside) {
    Loop& loop = statement.loop;
    if (statement.body.empty() || loop.down || value_of(*loop.first).value_or(-1) < 0) return;
    const Stmt& check = *statement.body.front();
    if (check.kind != Stmt::Kind::If || !check.otherwise.empty()) return;
    const bool skips = check.body.size() == 1 && check.body[0]->kind == Stmt::Kind::Jump &&
                       check.body[0]->text == "continue";
    if (!skips && statement.body.size() != 1) return;
    const Expr* test = &check.value->ungrouped();
    while (test->kind == Expr::Kind::Binary && test->text == (skips ? "||" : "&&"))
      test = &(*test)[0].ungrouped();
    const bool compares =
        test->kind == Expr::Kind::Binary &&
        (skips ? test->text == ">=" || test->text == ">" : test->text == "<" || test->text == "<=");
    if (!compares || (*test)[0].ungrouped().variable != loop.index) return;
    const Effects limit = tracer_.of({test->parts[1]});
    if (!limit.writes.empty() || limit.prints || limit.named.contains(loop.index) ||
        may_change(limit.reads) || meet(limit.reads, inside.writes) ||
        std::ranges::any_of(limit.named, is_exclusive))
      return;
    // No index is past a NaN, and none before it.
    if (skips &&
        std::ranges::any_of(limit.named, [](const Variable* each) { return each->type.bits == 0; }))
      return;
    loop.guard = test->parts[1];
    loop.guard_inclusive = test->text == (skips ? ">" : "<=");
    if (test != &check.value->ungrouped()) return;
    statement.body = skips ? Body(statement.body.begin() + 1, statement.body.end()) : check.body;
  }

  Tracer& tracer_;
  Variables& steady_;
  Variables changing_;
  Nest nest_;
};

}  // namespace

void add_nest(Stmt& top, Stage& stage, Tracer& tracer) {
  stage.nests.push_back(NestReader(top, stage.steady, tracer).nest());
}

}  // namespace cistern::detail::okl
