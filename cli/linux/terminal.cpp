#include <unistd.h>

#include "progress_bar.hpp"

namespace cistern::cli {

bool messages_go_to_terminal() { return isatty(STDERR_FILENO) != 0; }

}  // namespace cistern::cli
