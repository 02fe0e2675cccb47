#include <algorithm>

#include "partition/okl/estimate.hpp"
#include "partition/okl/parser.hpp"

namespace cistern::detail::okl {
namespace {

bool names(const Expr& expr, const Variable* variable) {
  return expr.ungrouped().variable == variable;
}

bool mentions(const Expr& expr, const Variable* variable) {
  return expr.variable == variable || std::ranges::any_of(expr.parts, [&](const Expr* part) {
           return mentions(*part, variable);
         });
}

bool bounds_mention(const Loop& loop, const Variable* variable) {
  return mentions(*loop.first, variable) || mentions(*loop.limit, variable) ||
         mentions(*loop.step, variable);
}

/// From `i < n`, `n > i` and their like.
bool read_limit(const Expr& test, Loop& loop) {
  if (test.kind != Expr::Kind::Binary ||
      (test.text != "<" && test.text != "<=" && test.text != ">" && test.text != ">="))
    return false;
  const bool index_first = names(test[0], loop.index);
  loop.limit = test.parts[index_first ? 1 : 0];
  loop.down = (test.text[0] == '>') == index_first;
  loop.inclusive = test.text.size() == 2;
  return index_first || names(test[1], loop.index);
}

/// From `++i`, `i += n`, `i = i + n` and, if the loop counts down, their opposites.
bool read_step(const Expr& step, Loop& loop) {
  const char sign = loop.down ? '-' : '+';
  if (step.parts.empty() || !names(step[0], loop.index)) return false;
  if (step.text == std::string{sign, sign}) return true;
  if (step.kind != Expr::Kind::Assign) return false;
  loop.step = step.parts[1];
  if (step.text == std::string{sign, '='}) return true;
  const Expr& sum = step[1].ungrouped();
  if (step.text != "=" || sum.kind != Expr::Kind::Binary || sum.text != std::string{sign})
    return false;
  loop.step = sum.parts[1];
  return names(sum[0], loop.index);
}

}  // namespace

Stmt* Parser::for_loop(Attributes found) {
  const Scope scope(*this);
  Stmt* made = make(Stmt::Kind::For, take().place);
  expect("(");
  if (!accept(";")) made->start = {simple_statement()};
  if (!peek().is(";")) made->value = expression();
  expect(";");
  if (!peek().is(")") && !peek().is(";")) made->step = expression();
  if (accept(";")) {
    do {
      attributes(found);
    } while (accept(","));
  }
  expect(")");
  attributes(found);

  // These only tune, and a tile of serial loops is the loop itself.
  std::erase_if(found, [](const Attribute& each) {
    return each.name == "nobarrier" || each.name == "max_inner_dims" ||
           each.name == "simd_length" || (each.name == "tile" && each.parts.empty());
  });
  if (found.empty()) {
    made->body = loop_body(Stmt::Kind::For);
    return made;
  }
  const Attribute& role = found[0];
  if (found.size() > 1) refuse(role.place, "a loop takes one of @outer, @inner and @tile");
  if (!in_kernel_) refuse(role.place, "a helper function cannot hold a loop with @", role.name);
  make_parallel(*made);
  made->body = loop_body(Stmt::Kind::Parallel);
  role.name == "tile" ? split_into_tiles(*made, role) : take_role(made->loop, role);
  return made;
}

Body Parser::loop_body(Stmt::Kind kind) {
  breakable_.push_back(kind);
  Body body = branch();
  breakable_.pop_back();
  return body;
}

void Parser::make_parallel(Stmt& made) {
  Loop& loop = made.loop;
  if (!made.start.empty() && made.start[0]->variables.size() == 1)
    loop.index = made.start[0]->variables[0];
  const Variable* index = loop.index;
  if (index == nullptr || index->initial == nullptr || index->initial->kind == Expr::Kind::List ||
      index->type.bits == 0 || index->pointer || index->reference || !index->extents.empty() ||
      index->storage != Storage::Private) {
    refuse(made.place, "an @outer or @inner loop declares one integer, as in 'int i = 0'");
  }
  loop.first = std::exchange(loop.index->initial, nullptr);
  loop.step = make(Expr::Kind::Literal, made.place, "1");
  if (made.value == nullptr || !read_limit(made.value->ungrouped(), loop)) {
    refuse(made.place, "an @outer or @inner loop compares '", index->name,
           "' to a limit with <, <=, > or >=");
  }
  if (made.step == nullptr || !read_step(made.step->ungrouped(), loop) ||
      value_of(*loop.step).value_or(1) <= 0) {
    refuse(made.place, "an @outer or @inner loop moves '", index->name,
           "' towards its limit with ++, --, += or -=");
  }
  if (bounds_mention(loop, index))
    refuse(made.place, "the limit and step of this loop depend on '", index->name, "' itself");
  loop.index->type.is_const = true;
  made = {.kind = Stmt::Kind::Parallel, .place = made.place, .loop = loop};
}

void Parser::take_role(Loop& loop, const Attribute& role) {
  if (role.name != "outer" && role.name != "inner")
    refuse(role.place, "@", role.name, " does not apply to a loop");
  loop.outer = role.name == "outer";
  if (role.value == nullptr) return;
  const std::int64_t axis = value_of(*role.value).value_or(-1);
  if (axis < 0 || axis > 2) refuse(role.place, "the axis of @", role.name, " is 0, 1 or 2");
  loop.axis = static_cast<int>(axis);
}

void Parser::split_into_tiles(Stmt& tiles, const Attribute& tile) {
  if (tile.parts.size() != 2)
    refuse(tile.place, "@tile takes a size and two loops, as in @tile(256, @outer, @inner)");
  if (value_of(*tile.value).value_or(1) <= 0)
    refuse(tile.place, "the size of a @tile must be positive");
  const Place& place = tiles.place;
  const auto group = [&](const Expr* part) { return make(Expr::Kind::Group, place, "", {part}); };
  Stmt& within = tree_.statements.emplace_back(tiles);
  Variable& start = tree_.variables.emplace_back(*tiles.loop.index);
  start.name = "okl_tile_" + std::to_string(tree_.variables.size());
  Expr* first = make(Expr::Kind::Name, place, start.name);
  first->variable = &start;
  within.loop.first = first;
  within.loop.most = tile.value;
  tiles.loop.index = &start;
  tiles.loop.step =
      make(Expr::Kind::Binary, place, "*", {group(tile.value), group(tiles.loop.step)});
  tiles.loop.tiles = true;
  take_role(tiles.loop, tile.parts[0]);
  take_role(within.loop, tile.parts[1]);

  // The outer halves of directly nested tiles come before all their inner halves.
  Stmt* last = &tiles;
  while (!within.loop.outer && within.body.size() == 1 && within.body[0]->is_loop(true) &&
         within.body[0]->loop.tiles) {
    Stmt* lifted = within.body[0];
    if (bounds_mention(lifted->loop, within.loop.index)) {
      refuse(lifted->place, "the bounds of this @tile depend on '", within.loop.index->name,
             "' of the one around it");
    }
    within.body = lifted->body;
    last->body = {lifted};
    last = lifted;
  }
  last->body = {&within};
}

}  // namespace cistern::detail::okl
