#include "partition/okl/writer.hpp"

#include <fmt/core.h>

#include "jit/compiler.hpp"
#include "partition/okl/products.hpp"

namespace cistern::detail::okl {

std::string Writer::write(std::vector<Stage>& stages) {
  text_ = "namespace cistern::okl::names::user {\n\n";
  write_matrices(stages);
  write_body(tree_.declarations);
  write_helpers(0, tree_.helpers_before_kernel);
  for (std::size_t i = 0; i < stages.size(); ++i) {
    const std::string name = i == 0 ? kernel().name : fmt::format("okl_stage_{}", i + 1);
    stages[i].entry = "okl::" + name;
    stage_ = &stages[i];
    text_ += '\n';
    counted_ = {};
    come_from(kernel().place);
    write_entry(name);
  }
  write_helpers(tree_.helpers_before_kernel, tree_.helpers.size());
  return text_ +
         "\n}  // namespace cistern::okl::names::user\n\nnamespace okl = "
         "cistern::okl::names::user;\n";
}

void Writer::write_matrices(std::vector<Stage>& stages) {
  std::set<const Operator*> written_out;
  for (Stage& each : stages) {
    for (const Stmt* call : each.products) {
      const Operator& matrix = operator_of(*call, setting_);
      const Product product = choose_product(matrix, each, setting_);
      each.scratch_bytes = std::max(each.scratch_bytes, product.scratch_bytes);
      // One block alone cannot keep memory busy, and wider elements would spill.
      each.pairs_blocks =
          each.pairs_blocks || (product.method == Method::Tensor && matrix.columns <= 64);
      each.cost += matrix.rows * matrix.columns / 4.0;
      if (product.written_out) written_out.insert(&matrix);
    }
  }
  for (const Operator& matrix : setting_.operators) {
    if (!matrix.values.empty()) text_ += static_arrays(matrix, setting_);
    if (written_out.contains(&matrix)) text_ += static_code(matrix);
  }
}

void Writer::write_helpers(std::size_t first, std::size_t end) {
  for (std::size_t i = first; i < end; ++i) {
    const Routine& helper = tree_.helpers[i];
    std::string list;
    for (const Variable* each : helper.parameters)
      list += (list.empty() ? "" : ", ") + spelling_.of(*each);
    come_from(helper.place);
    const std::string head =
        fmt::format("CISTERN_FUNCTION {} {}({})", helper.result.text, helper.name, list);
    if (!helper.body) {
      line(head + ';');
      continue;
    }
    open(head);
    write_body(*helper.body);
    close();
  }
}

void Writer::line(std::string_view text) {
  if (counted_.file != place_.file || counted_.line != place_.line)
    text_ += line_mark(place_.line, *place_.file);
  counted_ = {place_.file, place_.line % INT32_MAX + 1};
  text_.append(2 * (scopes_.size() - 1), ' ').append(text) += '\n';
}

void Writer::open(std::string_view text) {
  line(std::string(text) + (text.empty() ? "{" : " {"));
  scopes_.push_back(scopes_.back());
}

void Writer::close(std::string_view text) {
  scopes_.pop_back();
  line(text);
}

std::string Writer::parameters() const {
  std::string list;
  for (const Variable* parameter : kernel().parameters) {
    Variable each = *parameter;
    // A compiler may move the accesses of a restricted pointer across a barrier.
    if (stage().barriers && each.memory != nullptr && stage().writes.contains(each.memory))
      each.restricted = false;
    list += spelling_.of(each) + ", ";
  }
  return list;
}

std::string Writer::trip_name(const Loop& loop) {
  return fmt::format("okl_{}_{}", loop.outer ? "outer" : "inner", loop.axis);
}

std::string Writer::lanes(int axis) const {
  return stage().lanes ? std::to_string(stage().lanes->at(axis))
                       : fmt::format("okl_plan.lanes[{}]", axis);
}

void Writer::write_stage_body() {
  for (const Stmt* each : *kernel().body) {
    if (each == stage().root) return write_statement(*each);
    if (each->kind != Stmt::Kind::Parallel) write_statement(*each);
  }
}

void Writer::write_trip(const Stmt& statement) {
  line(spelling_.index(statement.loop, trip_name(statement.loop)));
  write_body(statement.body);
}

void Writer::write_body(const Body& body) {
  for (const Stmt* each : body) write_statement(*each);
}

void Writer::write_statement(const Stmt& statement) {
  come_from(statement.place);
  if (statement.sync_before) line("okl_team.sync();");
  if (statement.leader_only) open("if (okl_team.leads())");
  write_plain(statement);
  if (statement.leader_only) close();
}

void Writer::write_plain(const Stmt& statement) {
  using enum Stmt::Kind;
  const auto value = [&] { return spelling_.of(*statement.value); };
  switch (statement.kind) {
    case Barrier: return;
    case Alias: return line(statement.text);
    case Evaluate: return line(value() + ';');
    case Atomic: return line(spelling_.atomic(*statement.value));
    case Label: return line(statement.value != nullptr ? "case " + value() + ":;" : "default:;");
    case Jump:
      return line(statement.text + (statement.value != nullptr ? ' ' + value() : "") + ';');
    case Parallel: return write_loop(statement);
    case For: return write_for(statement);
    case Declare:
      for (const Variable* each : statement.variables) {
        come_from(each->place);
        each->storage == Storage::Private ? line(spelling_.of(*each) + ';') : write_variable(*each);
      }
      return;
    case Record:
      open("struct " + statement.text);
      for (const Variable* each : statement.variables) line(spelling_.of(*each) + ';');
      return close("};");
    case Multiply: {
      const Expr& parts = *statement.value;
      const Operator& matrix = operator_of(statement, setting_);
      return line(fmt::format("okl::multiply<{}>(okl_team, {}, {}, {}, {});", statement.adds,
                              matrix_value(matrix, choose_product(matrix, stage(), setting_)),
                              spelling_.of(parts[1]), spelling_.of(parts[2]),
                              spelling_.of(parts[3])));
    }
    case Block: open(""); break;
    case Do: open("do"); break;
    case If: open("if (" + value() + ')'); break;
    case Switch: open("switch (" + value() + ')'); break;
  }
  write_body(statement.body);
  if (!statement.otherwise.empty()) {
    scopes_.pop_back();
    open("} else");
    write_body(statement.otherwise);
  }
  if (statement.kind != Do) return close();
  come_from(statement.value->place);
  close("} while (" + in_header(statement, statement.value) + ");");
}

void Writer::write_for(const Stmt& statement) {
  // Each variable has a declaration of its own, and only one fits in the header.
  const Stmt* start = statement.start.empty() ? nullptr : statement.start[0];
  const bool apart = start != nullptr && start->variables.size() > 1;
  std::string first;
  if (apart) {
    open("");
    write_statement(*start);
  } else if (start != nullptr) {
    first =
        start->value != nullptr ? spelling_.of(*start->value) : spelling_.of(*start->variables[0]);
  }
  if (statement.unroll) write_unroll(*statement.unroll);
  open(fmt::format("for ({}; {}; {})", first, in_header(statement, statement.value),
                   in_header(statement, statement.step)));
  write_body(statement.body);
  close();
  if (apart) close();
}

std::string Writer::in_header(const Stmt& loop, const Expr* part) const {
  return part == nullptr ? ""
                         : (loop.sync_in_header ? "okl_team.sync(), " : "") + spelling_.of(*part);
}

}  // namespace cistern::detail::okl
