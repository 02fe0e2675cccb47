#include "cluster/flow.hpp"

#include <algorithm>

namespace cistern::detail {
namespace {

/// One in each of the two copies and in MPI, and one to spare.
constexpr std::size_t kMovingChunks = 4;

}  // namespace

Flow::Chunk* Flow::cut_chunk() {
  if (waiting_.empty() || moving_.size() == kMovingChunks) return nullptr;
  Part& rest = waiting_.front();
  Part part = rest;
  if (rest.size_bytes <= chunk_bytes_) {
    waiting_.pop_front();
  } else {
    part = {.size_bytes = chunk_bytes_, .last = false};
    rest.size_bytes -= chunk_bytes_;
    if (!rest.bytes.empty()) {
      part.bytes = rest.bytes.slice(0, chunk_bytes_);
      rest.bytes = rest.bytes.slice(chunk_bytes_, rest.size_bytes);
    }
  }
  return &moving_.emplace_back(Chunk{part});
}

void Flow::finish_chunk() {
  Chunk& chunk = moving_.front();
  if (chunk.part.last) ++finished_;
  if (chunk.stage && !chunk.part.bytes.empty() && !failure_) {
    spare_stages_.push_back(std::move(*chunk.stage));
  }
  moving_.pop_front();
}

Stage& Flow::set_stage(Chunk& chunk) {
  if (spare_stages_.empty()) {
    chunk.stage.emplace(pools_, chunk.part.bytes.location().device, chunk_bytes_);
  } else {
    chunk.stage = std::move(spare_stages_.back());
    spare_stages_.pop_back();
  }
  chunk.stage->resize(chunk.part.size_bytes);
  return *chunk.stage;
}

bool Outflow::advance() {
  bool moved = false;
  while (Chunk* chunk = cut_chunk()) {
    const View<std::byte> from = chunk->part.bytes;
    if (from.empty() || !is_staged(from.location())) continue;
    attempt([&] { set_stage(*chunk).download(from, stream_); });
  }
  for (Chunk& chunk : moving_) {
    if (chunk.request) continue;
    if (!send_when_staged(chunk)) break;
    moved = true;
  }
  while (!moving_.empty() && moving_.front().request && moving_.front().request->done()) {
    finish_chunk();
    moved = true;
  }
  return moved;
}

bool Outflow::send_when_staged(Chunk& chunk) {
  bool staged = true;
  if (chunk.stage) attempt([&] { staged = chunk.stage->done(); });
  if (!staged) return false;
  std::span<const std::byte> bytes;
  if (!failure_) {
    bytes = chunk.stage ? chunk.stage->bytes()
                        : std::span(chunk.part.bytes.data(), chunk.part.size_bytes);
  }
  chunk.request = Request::send(bytes, peer_);
  return true;
}

bool Inflow::advance() {
  bool moved = false;
  while (Chunk* chunk = cut_chunk()) {
    chunk->request = Request::receive(landing_place(*chunk), peer_);
    moved = true;
  }
  for (Chunk& chunk : moving_) {
    if (chunk.arrived) continue;
    if (!chunk.request->done()) break;
    attempt([&] { unload(chunk); });
    moved = chunk.arrived = true;
  }
  while (!moving_.empty() && moving_.front().arrived) {
    std::optional<Stage>& stage = moving_.front().stage;
    bool unloaded = true;
    if (stage) attempt([&] { unloaded = stage->done(); });
    if (!unloaded) break;
    finish_chunk();
    moved = true;
  }
  return moved;
}

std::span<std::byte> Inflow::landing_place(Chunk& chunk) {
  const View<std::byte> to = chunk.part.bytes;
  if (chunk.part.size_bytes == 0) return {};
  if (!to.empty()) {
    if (!is_staged(to.location())) return to.span();
    attempt([&] { set_stage(chunk); });
  }
  if (!chunk.stage) chunk.stage.emplace(pools_, Device::cpu(), chunk.part.size_bytes);
  return chunk.stage->bytes();
}

void Inflow::unload(Chunk& chunk) {
  if (chunk.request->size_bytes() != chunk.part.size_bytes) {
    throw IoError("receive: rank ", peer_.rank, " sent ", chunk.request->size_bytes(), " of ",
                  chunk.part.size_bytes, " bytes, having failed to read them; see its error");
  }
  if (chunk.stage && !chunk.part.bytes.empty()) chunk.stage->upload(chunk.part.bytes, stream_);
}

}  // namespace cistern::detail
