#include <gmock/gmock.h>

#include <cstdlib>

int main(int argc, char** argv) {
  // Property tests repeat themselves, unless the caller sets RC_PARAMS to explore further.
  setenv("RC_PARAMS", "seed=1 max_success=40", 0);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
