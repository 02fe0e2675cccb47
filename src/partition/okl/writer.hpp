#pragma once

#include "partition/okl/spelling.hpp"
#include "partition/okl/translation.hpp"

namespace cistern::detail::okl {

/// Writes a kernel's C++. A backend adds its entry, loops and kinds of variable.
class Writer {
 public:
  Writer(const Tree& tree, const Setting& setting)
      : tree_(tree), setting_(setting), tracer_(tree) {}
  virtual ~Writer() = default;

  /// Also gives the stages their entries, and the scratch memory and cost of their products.
  std::string write(std::vector<Stage>& stages);

 protected:
  /// Calls `write_stage_body` within a function.
  virtual void write_entry(const std::string& name) = 0;

  /// Calls `write_trip` within a loop.
  virtual void write_loop(const Stmt& statement) = 0;

  /// One that is not private.
  virtual void write_variable(const Variable& variable) = 0;
  virtual void write_unroll(const std::string& count) = 0;

  void write_stage_body();
  void write_trip(const Stmt& statement);

  /// Lines count as the one of the source that was last named to `come_from`.
  void come_from(const Place& place) { place_ = place; }
  void line(std::string_view text);
  void open(std::string_view text);
  void close(std::string_view text = "}");

  const Stage& stage() const { return *stage_; }
  const Routine& kernel() const { return *tree_.kernel; }
  Spelling& spelling() { return spelling_; }
  Tracer& tracer() { return tracer_; }

  /// A sum for a backend to add to, which forgets what was added in a scope that has closed.
  std::string& stack_bytes() { return scopes_.back(); }

  /// The kernel's, each with a comma after it.
  std::string parameters() const;

  static std::string trip_name(const Loop& loop);

  /// The number of lanes along an axis.
  std::string lanes(int axis) const;

 private:
  void write_matrices(std::vector<Stage>& stages);
  void write_helpers(std::size_t first, std::size_t end);
  void write_body(const Body& body);
  void write_statement(const Stmt& statement);
  void write_plain(const Stmt& statement);
  void write_for(const Stmt& statement);
  std::string in_header(const Stmt& loop, const Expr* part) const;

  const Tree& tree_;
  const Setting& setting_;
  Tracer tracer_;
  Spelling spelling_;
  const Stage* stage_ = nullptr;
  std::string text_;
  Place place_;
  Place counted_;                            // What the compiler takes the next line for.
  std::vector<std::string> scopes_ = {"0"};  // The `stack_bytes` of each that is open.
};

std::unique_ptr<Writer> cpu_writer(const Tree& tree, const Setting& setting);
std::unique_ptr<Writer> cuda_writer(const Tree& tree, const Setting& setting);

}  // namespace cistern::detail::okl
