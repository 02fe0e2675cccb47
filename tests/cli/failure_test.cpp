#include "command.hpp"
#include "points/io/encodings.hpp"

namespace cistern::test {
namespace {

using testing::ElementsAre;

using VoxelizeFailure = VoxelizeCommand;
CISTERN_ON_EVERY_BACKEND(VoxelizeFailure);

TEST_P(VoxelizeFailure, BadInputIsNamedAndLeavesTheOutputAlone) {
  const std::string sound = encode(widen(cube()), Encoding::PcdBinary);
  folder.write("cut.pcd", sound.substr(0, sound.size() - 1));
  folder.write("lying.pcd", replaced(sound, " 8\n", " 1000000000000\n"));
  folder.write("foreign.ply", "\x89PNG\r\n");
  folder.write("grid.csv", "old");
  const std::vector<std::pair<std::string, const char*>> faults = {
      {"cut.pcd", "cut.pcd: the header claims 8 points, but the file has room for at most 7"},
      {"lying.pcd", "lying.pcd: the header claims 1000000000000 points"},
      {"foreign.ply", "foreign.ply: it starts '\\x89PNG"},
      {"'two\nlines.pcd'", "two?lines.pcd: cannot read: No such file"}};
  for (const auto& [input, cause] : faults) {
    EXPECT_TRUE(fails(voxelize("\"$SAMPLE\" " + input + " -o grid.csv --json"), 1, cause));
  }
  EXPECT_EQ(content_of(folder / "grid.csv"), "old");
  EXPECT_THAT(folder.names(), ElementsAre("cut.pcd", "foreign.ply", "grid.csv", "lying.pcd"));
}

TEST_P(VoxelizeFailure, MoreThanMaxVoxelsGivesNoGrid) {
  EXPECT_TRUE(fails(voxelize("\"$SAMPLE\" --max-voxels 100 -o grid.csv"), 1, "max_voxels = 100"));
  EXPECT_THAT(folder.names(), testing::IsEmpty());
}

TEST_P(VoxelizeFailure, UnwritableOutputIsFoundBeforeTheInputIsRead) {
  EXPECT_TRUE(fails(voxelize("absent.pcd -o gone/grid.csv"), 1, "gone/grid.csv: cannot write"));
  EXPECT_TRUE(fails(voxelize("absent.pcd -o ."), 1, "Is a directory"));
}

TEST_P(VoxelizeFailure, WriteThatFailsHalfwayKeepsTheOldFile) {
  folder.write("grid.csv", "old");
  const Result result = shell(folder, "ulimit -f 64; " + command() + "\"$SAMPLE\" -o grid.csv");
  EXPECT_TRUE(fails(result, 1, "grid.csv: cannot write: File too large"));
  EXPECT_EQ(content_of(folder / "grid.csv"), "old");
  EXPECT_THAT(folder.names(), ElementsAre("grid.csv"));
}

TEST_P(VoxelizeFailure, FullOrClosedStandardOutputIsAnError) {
  for (const std::string result : {"-o -", "--json"}) {
    const std::string arguments = "\"$SAMPLE\" " + result;
    EXPECT_TRUE(fails(voxelize(arguments + " >/dev/full"), 1, "output: cannot write: No space"));
    EXPECT_TRUE(fails(voxelize(arguments + " >&-"), 1, "standard output is closed"));
  }
}

TEST_P(VoxelizeFailure, ReaderThatLeavesEarlyIsAnError) {
  // The grid's CSV is larger than a pipe holds, so the write must meet the closed end.
  const std::string arguments = "\"$SAMPLE\" --leaf 0.25 --min-points 2 -o -";
  const Result result = shell(
      folder, "{ " + command() + arguments + "; echo $? >status; } | true; exit $(cat status)");
  EXPECT_TRUE(fails(result, 1, "standard output: cannot write: Broken pipe"));
}

}  // namespace
}  // namespace cistern::test
