#include "os/lifeline.hpp"

namespace cistern::os {

bool Lifeline::cleared_at_death() { return false; }

Lifeline::Lifeline(std::atomic<std::uint32_t>& word) : word_(word) { word_.store(kOwner); }

Lifeline::~Lifeline() { word_.store(0); }

}  // namespace cistern::os
