#include "support/system.hpp"

// Linking this makes the validation layer look for missing barriers too. It is not the default,
// since layers from before July 2023 then deadlock if the host signals a timeline while another
// thread waits for it.

namespace {

[[maybe_unused]] const bool enabled = cistern::test::default_variable(
    "VK_LAYER_ENABLES",
    "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT:"
    "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT");

}  // namespace
