#include "bandwidth/contents.hpp"

#include <algorithm>
#include <cstring>
#include <future>

#include "bandwidth/gpu.hpp"
#include "cistern/memory/copy.hpp"
#include "os/machine.hpp"

namespace cistern::detail {
namespace {

/// What a thread takes at once, and what is staged.
constexpr std::size_t kPieceBytes = std::size_t{8} << 20;
constexpr std::size_t kMostHelpers = 16;

// `offset` is the piece's place in its region, and a multiple of 8.
void write_piece(std::span<std::byte> piece, std::size_t offset, Pattern pattern) {
  const std::size_t words = piece.size() / 8;
  std::byte* const bytes = piece.data();
  for (std::size_t index = 0; index < words; ++index) {
    const std::uint64_t word = pattern.word(offset / 8 + index);
    std::memcpy(bytes + index * 8, &word, 8);
  }
  for (std::size_t at = words * 8; at < piece.size(); ++at) bytes[at] = pattern.byte(offset + at);
}

Damage check_piece(std::span<const std::byte> piece, std::size_t offset, Pattern pattern) {
  const std::size_t words = piece.size() / 8;
  const auto difference = [&, bytes = piece.data()](std::size_t index) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes + index * 8, 8);
    return word ^ pattern.word(offset / 8 + index);
  };
  std::uint64_t any = 0;
  for (std::size_t index = 0; index < words; ++index) any |= difference(index);

  Damage damage;
  for (std::size_t index = 0; any != 0 && index < words; ++index) {
    damage.add_word(offset / 8 + index, difference(index));
  }
  if (any != 0 && damage.bytes == 0) damage = {1, offset};  // It read right the second time.
  for (std::size_t at = words * 8; at < piece.size(); ++at) {
    if (piece[at] != pattern.byte(offset + at)) damage.add({1, offset + at});
  }
  return damage;
}

/// Adds up `work(offset, count)` of every piece. OpenMP's threads would go on spinning during the
/// sample that follows.
template <class Work>
Damage for_pieces(std::size_t size_bytes, bool in_parallel, Work work) {
  const std::size_t pieces = (size_bytes + kPieceBytes - 1) / kPieceBytes;
  const std::size_t threads =
      in_parallel
          ? std::min<std::size_t>({pieces, kMostHelpers, std::size_t(os::hardware_threads())})
          : 1;
  const auto share = [&](std::size_t thread) {
    Damage damage;
    for (std::size_t at = thread * kPieceBytes; at < size_bytes; at += threads * kPieceBytes) {
      damage.add(work(at, std::min(kPieceBytes, size_bytes - at)));
    }
    return damage;
  };
  std::vector<std::future<Damage>> helpers;
  for (std::size_t thread = 1; thread < threads; ++thread) {
    helpers.push_back(std::async(std::launch::async, share, thread));
  }
  Damage damage = share(0);
  for (std::future<Damage>& helper : helpers) damage.add(helper.get());
  return damage;
}

bool in_cuda(const Allocation& memory) {
  return memory.location().device.kind() == DeviceKind::Cuda;
}

bool host_reads_fast(const Allocation& memory) {
  return memory.location().on_host() || memory.location().host_access == HostAccess::Cached;
}

}  // namespace

Contents::Bench& Contents::bench_of(Device gpu) {
  for (Bench& bench : benches_) {
    if (bench.stream.device() == gpu) return bench;
  }
  const bool cuda = gpu.kind() == DeviceKind::Cuda;
  Buffer<std::byte> scratch(cuda ? Location(gpu) : Location::staging_for(gpu),
                            cuda ? sizeof(Damage) : kPieceBytes);
  static_assert(sizeof(Damage) == sizeof(Walk));
  return benches_.emplace_back(Bench{Stream(gpu), std::move(scratch)});
}

void Contents::write(const Allocation& memory, const Pattern& pattern) {
  const View<std::byte> bytes = bytes_of(memory);
  Bench* bench = host_reads_fast(memory) ? nullptr : &bench_of(memory.location().device);
  if (in_cuda(memory)) return cuda::write_pattern(bytes, pattern, bench->stream);
  for_pieces(bytes.size(), bench == nullptr, [&](std::size_t offset, std::size_t count) {
    const View<std::byte> piece = bytes.slice(offset, count);
    if (bench == nullptr) {
      write_piece({piece.data(), count}, offset, pattern);
    } else {
      const View<std::byte> stage = bench->scratch.view().slice(0, count);
      write_piece(stage.span(), offset, pattern);
      copy(stage, piece, bench->stream);
      bench->stream.wait();
    }
    return Damage();
  });
}

Damage Contents::check(const Allocation& memory, const Pattern& pattern) {
  const View<const std::byte> bytes = bytes_of(memory);
  Bench* bench = host_reads_fast(memory) ? nullptr : &bench_of(memory.location().device);
  if (in_cuda(memory)) {
    return cuda::find_damage(bytes, pattern, bench->scratch.view().reinterpret<Damage>(),
                             bench->stream);
  }
  return for_pieces(bytes.size(), bench == nullptr, [&](std::size_t offset, std::size_t count) {
    const View<const std::byte> piece = bytes.slice(offset, count);
    if (bench == nullptr) return check_piece(piece.span(), offset, pattern);
    const View<std::byte> stage = bench->scratch.view().slice(0, count);
    copy(piece, stage, bench->stream);
    bench->stream.wait();
    return check_piece(stage.span(), offset, pattern);
  });
}

void Contents::write(const Allocation& memory, const Chain& chain) {
  const View<std::byte> bytes = bytes_of(memory);
  if (in_cuda(memory))
    return cuda::write_chain(bytes, chain, bench_of(memory.location().device).stream);
  auto* const words = reinterpret_cast<std::uint64_t*>(bytes.span().data());
  for (std::uint64_t link = 0; link <= chain.last; ++link) {
    words[link * Chain::kLinkWords] = chain.after(link);
  }
}

Walk Contents::walk(const Allocation& memory, Device reader, const Chain& chain,
                    std::uint64_t start, int steps) {
  if (!reader.is_cpu()) {
    Bench& bench = bench_of(reader);
    return cuda::walk_chain(bytes_of(memory), chain, start, steps,
                            bench.scratch.view().reinterpret<Walk>(), bench.stream);
  }
  const LaneClock::time_point before = LaneClock::now();
  const std::uint64_t end = chain.follow(static_cast<std::uint64_t*>(memory.data()), start, steps);
  return {end, LaneTime(LaneClock::now() - before).count()};
}

}  // namespace cistern::detail
