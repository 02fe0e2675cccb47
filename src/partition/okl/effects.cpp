#include "partition/okl/effects.hpp"

#include <algorithm>

#include "partition/okl/built_ins.hpp"
#include "partition/okl/limits.hpp"

namespace cistern::detail::okl {
namespace {

void add(Variables& all, const Variables& more) { all.insert(more.begin(), more.end()); }

void note_address(const Variables& storage, Effects& effects) {
  if (std::ranges::count(storage, Storage::Private, &Variable::storage) != 0)
    effects.addresses_private = true;
}

}  // namespace

bool Effects::is_visible() const {
  return prints || std::ranges::any_of(writes, [](const Variable* each) {
           return each->storage == Storage::Global || each->storage == Storage::Shared;
         });
}

const Variable* Effects::written_outsider() const {
  const auto found = std::ranges::find_if(writes, [&](Variable* each) {
    return each->storage == Storage::Private && !declared.contains(each);
  });
  return found != writes.end() ? *found : nullptr;
}

Tracer::Tracer(const Tree& tree) : tree_(tree) { of_routine(*tree.kernel); }

const Effects& Tracer::of_routine(const Routine& routine) {
  const Descent descent(depth_, routine.place);
  const auto [entry, is_new] = routines_.try_emplace(&routine);
  if (entry->second) return *entry->second;
  if (!is_new) refuse(routine.place, "'", routine.name, "' calls itself, which is not supported");
  for (const Variable* parameter : routine.parameters) {
    if (parameter->memory != nullptr) targets_[parameter] = {parameter->memory};
  }
  // A loop may give a pointer a target after the pointer's first use.
  const bool caller_learned = learned_;
  Effects effects;
  for (int round = 0; round == 0 || learned_; ++round) {
    if (round == kMostDepth) refuse(routine.place, "its pointers are too entangled to follow");
    learned_ = false;
    effects = of(*routine.body);
  }
  learned_ = caller_learned;
  for (Variable* each : effects.declared) each->assigned = false;
  for (Variable* each : routine.parameters) each->assigned = false;
  for (Variable* written : effects.writes) {
    if (written->storage == Storage::Constant)
      refuse(routine.place, "'", routine.name, "' writes to the constant '", written->name, "'");
    written->assigned = true;
  }
  return entry->second.emplace(std::move(effects));
}

Effects Tracer::of(const Body& body) {
  Effects effects;
  walk(body, effects);
  return effects;
}

Effects Tracer::of(std::initializer_list<const Expr*> expressions) {
  Effects effects;
  for (const Expr* each : expressions) {
    if (each != nullptr) load(*each, effects);
  }
  return effects;
}

void Tracer::walk(const Body& body, Effects& effects) {
  using enum Stmt::Kind;
  for (const Stmt* each : body) {
    effects.jumps = effects.jumps || each->kind == Jump || each->kind == Label;
    effects.atomic = effects.atomic || each->kind == Atomic;
    effects.parallel = effects.parallel || each->kind == Parallel || each->kind == Multiply ||
                       each->kind == Barrier;
    if (each->kind == Parallel) effects.declared.insert(each->loop.index);
    walk(each->start, effects);
    for (Variable* variable : each->variables) declare(*variable, effects);
    if (each->kind == Multiply) {
      const Expr& parts = *each->value;
      for (const std::size_t part : {0, 1, 2})
        add(effects.reads, follow(parts[part], effects).storage);
      add(effects.writes, follow(parts[2], effects).storage);
    }
    for (const Expr* part : {each->value, each->step, each->loop.first, each->loop.limit,
                             each->loop.step, each->loop.most, each->loop.guard}) {
      if (part != nullptr) load(*part, effects);
    }
    walk(each->body, effects);
    walk(each->otherwise, effects);
  }
}

void Tracer::declare(Variable& variable, Effects& effects) {
  effects.declared.insert(&variable);
  for (const Expr* extent : variable.extents) {
    if (extent != nullptr) load(*extent, effects);
  }
  if (variable.initial == nullptr) return;
  const Operand initial = locate(*variable.initial, effects);
  const Operand value = read(initial, effects);
  if (variable.pointer || variable.reference)
    point({&variable}, variable.reference ? initial : value);
}

void Tracer::point(const Variables& pointers, const Operand& target) {
  for (const Variable* pointer : pointers) {
    if (!pointer->pointer && !pointer->reference) continue;
    for (Variable* each : target.storage)
      learned_ = targets_[pointer].insert(each).second || learned_;
  }
}

Tracer::Operand Tracer::load(const Expr& expr, Effects& effects) {
  return read(locate(expr, effects), effects);
}

/// Its value, which has storage only if it is a pointer.
Tracer::Operand Tracer::read(const Operand& operand, Effects& effects) {
  if (operand.depth != 0) return operand;
  add(effects.reads, operand.storage);
  Operand value = {.record = operand.record};
  for (const Variable* each : operand.storage) {
    if (!each->pointer) continue;
    value.depth = 1;
    add(value.storage, targets_[each]);
  }
  return value;
}

Tracer::Operand Tracer::follow(const Expr& pointer, Effects& effects) {
  Operand target = load(pointer, effects);
  if (--target.depth < 0) refuse(pointer.place, "a pointer or an array is needed here");
  return target;
}

Tracer::Operand Tracer::locate(const Expr& expr, Effects& effects) {
  using enum Expr::Kind;
  switch (expr.kind) {
    case Name: return locate_name(*expr.variable, effects);
    case Group: return locate(expr[0], effects);
    case Prefix:
    case Postfix: return locate_unary(expr, effects);
    case Index: load(expr[1], effects); return follow(expr[0], effects);
    case Call: return call(expr, effects);
    case Member: return locate_member(expr, effects);
    case Assign: {
      const Operand value = load(expr[1], effects);
      Operand target = locate(expr[0], effects);
      point(target.storage, value);
      if (expr.text != "=") read(target, effects);
      add(effects.writes, target.storage);
      return target;
    }
    case Cast: {
      const Operand value = load(expr[0], effects);
      if (!expr.text.ends_with('*')) return {.record = expr.type.record};
      if (value.depth == 0 && expr[0].text != "0" && expr[0].text != "nullptr")
        refuse(expr.place, "only a pointer can be cast to a pointer");
      return {value.storage, 1, expr.type.record};
    }
    default: break;
  }
  // The result may be any of the parts: itself after a choice or a comma, or moved by a sum.
  const bool passes = expr.kind == Choice || expr.text == ",";
  std::vector<Operand> parts;
  for (const Expr* part : expr.parts) {
    const bool is_result = passes && part != expr.parts.front();
    const Operand operand = locate(*part, effects);
    const Operand value = read(operand, effects);
    if (is_result || (!passes && value.depth != 0))
      parts.push_back(value.depth != 0 ? value : operand);
  }
  const bool moves =
      expr.kind == Binary && (expr.text == "+" || expr.text == "-") && parts.size() == 1;
  Operand result;
  if (!passes && !moves && expr.kind != List) return result;
  for (const Operand& part : parts) {
    add(result.storage, part.storage);
    result.depth = std::max(result.depth, part.depth);
    if (part.record != nullptr) result.record = part.record;
  }
  return result;
}

Tracer::Operand Tracer::locate_name(Variable& variable, Effects& effects) {
  effects.named.insert(&variable);
  const auto rank = static_cast<int>(variable.extents.size());
  const bool indirect = variable.reference || (variable.memory != nullptr && rank != 0);
  Operand operand = {indirect ? targets_[&variable] : Variables{&variable}, rank,
                     variable.type.record};
  if (rank != 0 || variable.reference) note_address(operand.storage, effects);
  return operand;
}

Tracer::Operand Tracer::locate_member(const Expr& expr, Effects& effects) {
  const bool direct = expr.text[0] == '.';
  Operand whole = direct ? locate(expr[0], effects) : follow(expr[0], effects);
  if (whole.record == nullptr) return whole;  // Such as a float4, whose members are numbers.
  const auto member =
      std::ranges::find(whole.record->variables, expr.text.substr(direct ? 1 : 2), &Variable::name);
  if (member == whole.record->variables.end())
    refuse(expr.place, "'", whole.record->text, "' has no member ", expr.text);
  Operand part = {whole.storage, static_cast<int>((*member)->extents.size()),
                  (*member)->type.record};
  if (part.depth != 0) note_address(part.storage, effects);
  return part;
}

Tracer::Operand Tracer::locate_unary(const Expr& expr, Effects& effects) {
  if (expr.text == "*") return follow(expr[0], effects);
  Operand operand = locate(expr[0], effects);
  if (expr.text == "&") {
    if (std::ranges::any_of(operand.storage, &Variable::pointer))
      refuse(expr.place, "pointers to pointers are not supported");
    note_address(operand.storage, effects);
    ++operand.depth;
    return operand;
  }
  const Operand value = read(operand, effects);
  if (expr.text != "++" && expr.text != "--") return expr.text == "+" ? value : Operand();
  add(effects.writes, operand.storage);
  return operand;
}

Tracer::Operand Tracer::call(const Expr& expr, Effects& effects) {
  Operand result;
  std::vector<Operand> places;
  std::vector<Operand> values;
  values.reserve(expr.parts.size());
  for (const Expr* argument : expr.parts)
    values.push_back(read(places.emplace_back(locate(*argument, effects)), effects));
  effects.prints = effects.prints || expr.text == "printf";
  bool found = is_built_in_function(expr.text);
  for (const Routine& helper : tree_.helpers) {
    if (helper.name != expr.text || helper.parameters.size() != places.size() || !helper.body)
      continue;
    found = true;
    const Effects& inside = of_routine(helper);
    effects.prints = effects.prints || inside.prints;
    effects.atomic = effects.atomic || inside.atomic;
    effects.addresses_private = effects.addresses_private || inside.addresses_private;
    if (helper.result.record != nullptr) result.record = helper.result.record;
    for (std::size_t i = 0; i < places.size(); ++i) {
      const Variable& parameter = *helper.parameters[i];
      if (parameter.memory == nullptr) continue;
      const Variables& given = parameter.reference ? places[i].storage : values[i].storage;
      note_address(given, effects);
      if (inside.reads.contains(parameter.memory)) add(effects.reads, given);
      if (inside.writes.contains(parameter.memory)) add(effects.writes, given);
    }
  }
  if (!found)
    refuse(expr.place, "no function '", expr.text, "' with ", places.size(),
           " parameters is defined");
  return result;
}

}  // namespace cistern::detail::okl
