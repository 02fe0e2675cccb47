#include <cstdlib>

#include "channel/behaviour/sides.hpp"

namespace cistern::test {
namespace {

class TwoRanks final : public Setting {
 public:
  void meet() override { Cluster::world().barrier(); }
  std::optional<Cluster> cluster() const override { return Cluster::world(); }
  Scope scope() const override { return Cluster::world().scope(1 - Cluster::world().rank()); }
};

}  // namespace

void run_sides(const Play& sending, const Play& receiving) {
  TwoRanks setting;
  ASSERT_EQ(setting.scope(), Scope::Remote);
  try {
    (Cluster::world().rank() == 0 ? sending : receiving)(setting);
  } catch (const std::exception& error) {
    ADD_FAILURE() << error.what();
  }
  // The other side may be waiting to meet this one, and ends with it.
  if (testing::Test::HasFailure()) std::exit(EXIT_FAILURE);
  setting.meet();
}

}  // namespace cistern::test
