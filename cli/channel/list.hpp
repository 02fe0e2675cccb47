#pragma once

namespace cistern::cli::channel {

/// Prints the live channels, as a table or as JSON.
void list(bool json);

}  // namespace cistern::cli::channel
