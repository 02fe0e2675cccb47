#include <gmock/gmock.h>

#include <cstdlib>
#include <random>

#include "points/io/files.hpp"
#include "points/io/las_files.hpp"
#include "points/io/samples.hpp"

namespace cistern::test {
namespace {

void mutate(std::string& file, std::mt19937& random) {
  constexpr std::array kWords = {"\n",         "\r",
                                 ",",          ";",
                                 "\t",         "\"",
                                 "#",          "-",
                                 "x",          "0",
                                 "1e999",      "nan",
                                 "4294967296", "18446744073709551615",
                                 "sep=;\n",    "\xFF\xFF\xFF\xFF"};
  const auto below = [&](std::size_t end) { return random() % std::max<std::size_t>(end, 1); };
  // Half of the changes go to the start, where the header is.
  const std::size_t at =
      below(below(2) == 0 ? file.size() : std::min<std::size_t>(file.size(), 600));
  const std::string word = kWords.at(below(kWords.size()));
  switch (below(12)) {
    case 0: file.resize(at); break;
    case 1: file.erase(at, below(20)); break;
    case 2: file.insert(at, word); break;
    case 3: file.insert(at, file.substr(below(file.size()), below(40))); break;
    case 4:
    case 5: file.replace(at, word.size(), word); break;
    case 6: file.replace(at, 4, 4, '\0'); break;
    default: file.replace(at, 1, 1, static_cast<char>(random()));
  }
}

/// The points, as bytes so that NaN equals itself, or nothing if the file is refused.
template <class Read>
std::optional<std::string> outcome_of(Read read) {
  try {
    const Points<double> points = read();
    return std::string(reinterpret_cast<const char*>(points.data()),
                       points.size() * sizeof(points[0]));
  } catch (const FormatError& error) {
    EXPECT_THAT(error.what(), testing::Not(testing::HasSubstr("\n")));
    return std::nullopt;
  }
}

using Fuzz = testing::TestWithParam<Sample>;
INSTANTIATE_TEST_SUITE_P(, Fuzz, testing::ValuesIn(every_sample()),
                         testing::PrintToStringParamName());

// Set CISTERN_FUZZ_ROUNDS for a longer run.
TEST_P(Fuzz, DamageGivesPointsOrAFormatErrorWholeAndInParts) {
  if (GetParam().needs_laszip() && !has_laszip()) GTEST_SKIP() << kNoLaszip;
  const char* chosen = std::getenv("CISTERN_FUZZ_ROUNDS");
  const int rounds = chosen != nullptr ? std::stoi(chosen) : 200;
  const std::string sound = GetParam().content(24);
  const TempFolder folder;
  int refused = 0;
  for (int round = 0; round < rounds; ++round) {
    std::mt19937 random(round);
    std::string file = sound;
    for (int changes = 1 + round % 3; changes > 0; --changes) mutate(file, random);
    std::filesystem::remove(folder / GetParam().name);
    const auto path = folder.write(GetParam().name, file);
    const auto whole = outcome_of([&] { return points_of(read_points(path)); });
    ASSERT_TRUE(whole == outcome_of([&] { return points_in_parts(path, 3, 120); }))
        << "in round " << round;
    if (!whole) ++refused;
  }
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace cistern::test
