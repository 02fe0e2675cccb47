#include <fmt/core.h>

#include "partition/okl/writer.hpp"

namespace cistern::detail::okl {
namespace {

/// A thread runs a range of outer iterations, or its share of each inner loop.
class CpuWriter final : public Writer {
 public:
  using Writer::Writer;

 private:
  void write_entry(const std::string& name) override {
    spelling().after_exclusive = "[okl_lane]";
    open(fmt::format(
        "static void okl_task_{}({}const okl::Plan& okl_plan, const okl::Team okl_team)", name,
        parameters()));
    write_stage_body();
    close();
    std::string names;
    for (const Variable* each : kernel().parameters) names += each->name + ", ";
    come_from(kernel().place);
    open(fmt::format("CISTERN_KERNEL void {}({}const okl::Plan okl_plan)", name, parameters()));
    line(fmt::format(
        "okl::run(okl_plan, [&](okl::Team okl_team) {{ okl_task_{}({}okl_plan, okl_team); }});",
        name, names));
    close();
  }

  void write_loop(const Stmt& statement) override {
    const Loop& loop = statement.loop;
    const std::string trip = trip_name(loop);
    std::string trips = spelling().trips(loop);
    if (!loop.outer && stage().exclusive)
      trips = fmt::format("okl::within({}, {})", trips, lanes(loop.axis));
    open("");
    line(fmt::format("const auto {}_share = {};", trip,
                     loop.outer ? fmt::format("okl_team.outer({}, {})", loop.axis, trips)
                     : loop.mapping == Loop::Mapping::Spread
                         ? fmt::format("okl_team.inner({})", trips)
                         : fmt::format("okl::whole({})", trips)));
    const Effects inside = loop.outer ? Effects() : tracer().of(statement.body);
    const bool innermost = !loop.outer && !inside.parallel;
    // Compilers give the lanes of such a loop one copy of some variables that are in memory.
    if (innermost && !inside.atomic && !inside.prints && !inside.addresses_private)
      line("#pragma omp simd");
    open(fmt::format("for (auto {0} = {0}_share.begin; {0} < {0}_share.end; ++{0})", trip));
    if (!loop.outer) axes_.push_back(loop.axis);
    if (innermost && stage().exclusive) line("const long okl_lane = " + lane() + ';');
    write_trip(statement);
    if (!loop.outer) axes_.pop_back();
    close();
    close();
  }

  std::string lane() const {
    std::string sum;
    for (const int axis : axes_) {
      sum += fmt::format("{}long(okl_inner_{})", sum.empty() ? "" : " + ", axis);
      for (int lower = 0; lower < axis; ++lower) sum += " * " + lanes(lower);
    }
    return sum;
  }

  void write_variable(const Variable& variable) override {
    if (variable.storage == Storage::Constant) return line(spelling().of(variable) + ';');
    const bool exclusive = variable.storage == Storage::Exclusive;
    Variable changeable = variable;
    changeable.fixed_pointer = false;
    changeable.type.is_const = variable.type.is_const && variable.pointer;
    const auto& box = stage().lanes;
    const std::string each_lane =
        fmt::format("[{}]", box ? (*box)[0] * (*box)[1] * (*box)[2] : kMostLanes);
    line("alignas(64) " +
         spelling().declarator(changeable, variable.name + (exclusive ? each_lane : "")) + ';');
    stack_bytes() += " + sizeof " + variable.name;
    line(fmt::format(
        "static_assert({} <= okl::kMostStackBytes, \"too much @shared and @exclusive\");",
        stack_bytes()));
    if (variable.initial == nullptr) return;
    open("");
    line(spelling().declarator(variable, "okl_first") + " = " + spelling().of(*variable.initial) +
         ';');
    line(fmt::format(
        "for (auto& okl_each : {}) __builtin_memcpy(&okl_each, &okl_first, sizeof okl_each);",
        variable.name));
    close();
  }

  void write_unroll(const std::string& count) override {
    if (!count.empty()) line("#pragma GCC unroll " + count);
  }

  std::vector<int> axes_;  // Of the inner loops around.
};

}  // namespace

std::unique_ptr<Writer> cpu_writer(const Tree& tree, const Setting& setting) {
  return std::make_unique<CpuWriter>(tree, setting);
}

}  // namespace cistern::detail::okl
