#include "arrays/liens.hpp"

#include <deque>

namespace cistern::python {
namespace {

struct Lien {
  bool conflicts_with(const Use& use) const {
    const std::span<const std::byte> other = use.history->borrowed;
    const std::less<> before;
    return (writes || use.writes) && before(bytes.data(), other.data() + other.size()) &&
           before(other.data(), bytes.data() + bytes.size());
  }

  Mark end;
  Keepsake owner;
  std::span<const std::byte> bytes;
  bool writes;
};

/// A list for each stream, in its order, so that only the first of each need be asked.
auto& liens() {
  static auto* const all = new std::vector<std::deque<Lien>>;
  return *all;
}

/// Work on a device that has failed, or in the parent of a fork, will not run here any more.
bool is_over(const Event& end) {
  try {
    return end.done();
  } catch (const Error&) {
    return true;
  }
}

}  // namespace

void add_lien(const Use& use, const Mark& end) {
  auto list = std::ranges::find(liens(), end.stream,
                                [](const auto& one) { return one.front().end.stream; });
  if (list == liens().end()) list = liens().emplace(list);
  list->push_back({end, use.history->owner, use.history->borrowed, use.writes});
}

void find_conflicts(const Use& use, std::vector<Mark>& marks) {
  for (const std::deque<Lien>& list : liens()) {
    const auto latest = std::find_if(list.rbegin(), list.rend(),
                                     [&](const Lien& lien) { return lien.conflicts_with(use); });
    if (latest != list.rend()) marks.push_back(latest->end);
  }
}

void release_finished_arrays() {
  std::vector<Lien> finished;  // Their ends run any Python code, so they come after the search.
  for (std::deque<Lien>& list : liens()) {
    for (; !list.empty() && is_over(list.front().end.event); list.pop_front()) {
      finished.push_back(std::move(list.front()));
    }
  }
  std::erase_if(liens(), [](const std::deque<Lien>& list) { return list.empty(); });
}

bool release_all_arrays() {
  std::vector<Event> ends;
  for (const std::deque<Lien>& list : liens()) ends.push_back(list.back().end.event);
  for (const Event& end : ends) wait_until([&] { return is_over(end); });
  release_finished_arrays();
  return !ends.empty();
}

}  // namespace cistern::python
