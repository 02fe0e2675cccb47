#include <gmock/gmock.h>

#include <filesystem>

#include "support/child_process.hpp"
#include "support/system.hpp"

int main(int argc, char** argv) {
  using cistern::test::default_variable;
  // Property tests repeat themselves, unless the caller sets RC_PARAMS to explore further.
  default_variable("RC_PARAMS", "seed=1 max_success=40");
  // Children inherit these. A loader that has no such layer goes on without it.
  default_variable("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
  default_variable("VK_LAYER_SETTINGS_PATH", CISTERN_VALIDATION_SETTINGS);
  // The tests share their compiled kernels, and leave the user's own cache alone.
  default_variable("CISTERN_CACHE_DIR", std::filesystem::temp_directory_path());
  testing::InitGoogleMock(&argc, argv);
  if (const std::optional<int> status = cistern::test::play_role(argc, argv)) return *status;
  return RUN_ALL_TESTS();
}
