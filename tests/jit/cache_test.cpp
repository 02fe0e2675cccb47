#include <fstream>

#include "jit/fixture.hpp"

namespace cistern::test {
namespace {

namespace fs = std::filesystem;
using DiskCaches = EveryCompiler;

TEST_P(DiskCaches, ServeALaterProcessFromAPrivateFolder) {
  const std::string first = build(storing("7"));
  EXPECT_EQ(last.compilations, 1U);
  EXPECT_EQ(build(storing("7")), first);
  EXPECT_EQ(last.compilations, 0U);
  EXPECT_EQ(last.disk_hits, 1U);
  ASSERT_EQ(entries().size(), 1U);
  EXPECT_EQ(fs::status(entries()[0].parent_path()).permissions(), fs::perms::owner_all);
}

TEST_P(DiskCaches, TellSourcesDefinesOptionsAndEntriesApart) {
  KernelSource source = storing("A + B",
                                "#ifndef B\n#define B 0\n#endif\n"
                                "CISTERN_KERNEL void other(int* out) { *out = 9; }");
  source.defines["A"] = "1";
  std::set<std::string> results = {build(source)};
  source.defines["A"] = "2";
  results.insert(build(source));
  source.host_options = source.cuda_options = {"-DB=3"};
  results.insert(build(source));
  EXPECT_EQ(results.size(), 3U);
  source.entry = "other";
  build(source);
  EXPECT_EQ(last.compilations, 1U);
}

TEST_P(DiskCaches, NoticeAHeaderThatChangesAppearsOrHidesAnother) {
  folder.write("far/outer.h", "#include \"inner/value.h\"\n");
  folder.write("far/inner/value.h", "#define VALUE 1\n");
  KernelSource source = storing("VALUE + EXTRA",
                                "#include <outer.h>\n#if __has_include(<extra.h>)\n"
                                "#define EXTRA 10\n#else\n#define EXTRA 0\n#endif");
  source.include_folders = {folder.path() / "near", folder.path() / "far"};
  ModuleCache cache = fresh_cache();
  std::set<std::string> results = {product(GetParam(), cache, source)};
  for (const auto& [name, text] : {std::pair("far/inner/value.h", "#define VALUE 2\n"),
                                   {"near/outer.h", "#define VALUE 3\n"},
                                   {"far/extra.h", ""}}) {
    folder.write(name, text);
    EXPECT_TRUE(results.insert(product(GetParam(), cache, source)).second) << name;
  }
  folder.write("far/unused.h", "");
  build(source);
  EXPECT_EQ(last.disk_hits, 1U);
}

TEST_P(DiskCaches, KeepNothingWhoseHeaderIsNamedByAMacro) {
  KernelSource source = storing("VALUE", "#define NAME \"value.h\"\n#include NAME");
  source.include_folders = {folder.write("value.h", "#define VALUE 1\n").parent_path()};
  const std::string first = build(source);
  folder.write("value.h", "#define VALUE 2\n");
  EXPECT_NE(build(source), first);
  EXPECT_THAT(entries(), testing::IsEmpty());
}

TEST_P(DiskCaches, ReplaceAnEntryThatIsTruncatedOrDamaged) {
  const std::string expected = build(storing("7"));
  const fs::path entry = entries().at(0);
  const std::uintmax_t size = fs::file_size(entry);
  for (const std::uintmax_t kept : {size / 2, std::uintmax_t{0}, size}) {
    fs::resize_file(entry, kept);
    if (kept == size) std::fstream(entry, std::ios::in | std::ios::out).seekp(100) << "damage";
    EXPECT_EQ(build(storing("7")), expected);
    EXPECT_EQ(last.compilations, 1U);
  }
  build(storing("7"));
  EXPECT_EQ(last.disk_hits, 1U);
}

TEST_P(DiskCaches, StayWithinTheirLimitAndDropTheLeastRecentlyUsed) {
  build(storing("1"));
  const ModuleCacheOptions room_for_two = {.disk_limit_bytes =
                                               fs::file_size(entries().at(0)) * 5 / 2};
  for (const char* value : {"2", "1", "3", "1"}) build(storing(value), room_for_two);
  EXPECT_EQ(last.disk_hits, 1U);
  EXPECT_EQ(entries().size(), 2U);
  build(storing("2"), room_for_two);
  EXPECT_EQ(last.compilations, 1U);
}

TEST_P(DiskCaches, DistrustAFolderThatOthersCanWriteTo) {
  const std::string expected = build(storing("7"));
  fs::permissions(entries().at(0).parent_path(), fs::perms::all);
  EXPECT_EQ(build(storing("7")), expected);
  EXPECT_EQ(last.compilations, 1U);
  EXPECT_THAT(last.disk_problem, testing::HasSubstr("other users can write"));
}

TEST_P(DiskCaches, AreNotNeeded) {
  const std::string expected = build(storing("7"), {.disk_limit_bytes = 0});
  EXPECT_FALSE(fs::exists(folder.path() / "cache"));
  folder.write("cache", "a file in the folder's place");
  EXPECT_EQ(build(storing("7")), expected);
  EXPECT_THAT(last.disk_problem, testing::HasSubstr("no cache can be kept"));
}

CISTERN_ON_EVERY_COMPILER(DiskCaches);

TEST(CacheKeys, CoverTheCompilersVersion) {
  const TempFolder folder;
  for (const char* version : {"1", "2"}) {
    const fs::path compiler = folder.write(
        version, fmt::format("#!/bin/sh\necho version {} >&2\nexec ${{CISTERN_CXX:-c++}} \"$@\"\n",
                             version));
    fs::permissions(compiler, fs::perms::owner_all);
    ModuleCache cache(Device::cpu(), {.folder = folder.path(), .host_compiler = compiler});
    EXPECT_EQ(stored_by(cache.compile(storing("7"))), 7);
    EXPECT_EQ(cache.stats().compilations, 1U);
  }
}

TEST(CacheKeys, AreNotTrustedIfASystemHeaderChangesOrIncludesByAMacro) {
  const TempFolder folder;
  const fs::path compiler =
      folder.write("c++", fmt::format("#!/bin/sh\nexec ${{CISTERN_CXX:-c++}} -isystem {} \"$@\"\n",
                                      (folder / "system").string()));
  fs::permissions(compiler, fs::perms::owner_all);
  folder.write("system/value.h", "#ifdef PLUGIN\n#include PLUGIN\n#endif\n");
  const auto value = [&](const KernelSource& source) {
    return stored_by(
        ModuleCache(Device::cpu(), {.folder = folder.path(), .host_compiler = compiler})
            .compile(source));
  };
  KernelSource plugged = storing("VALUE", "#define PLUGIN <mine.h>\n#include <value.h>");
  plugged.include_folders = {folder.path()};
  for (const int number : {1, 2}) {
    folder.write("mine.h", fmt::format("#define VALUE {}\n", number));
    EXPECT_EQ(value(plugged), number);
  }
  for (const int number : {3, 4}) {
    folder.write("system/value.h", fmt::format("#define VALUE {}\n", number));
    EXPECT_EQ(value(storing("VALUE", "#include <value.h>")), number);
  }
}

TEST(CacheKeys, CoverTheArchitecture) {
  ModuleCache cache(Device::cpu());
  try {
    cache.cubin(storing("7"), 90);
  } catch (const Unavailable& reason) {
    GTEST_SKIP() << reason.what();
  }
  EXPECT_NE(cache.cubin(storing("7"), 75), cache.cubin(storing("7"), 90));
  EXPECT_THAT([&] { cache.cubin(storing("7"), 12); }, throws<Unavailable>("compute capability 12"));
}

using MemoryCaches = EveryBackend;

TEST_P(MemoryCaches, HoldTheLatestKernelsAndLetOthersLiveOn) {
  ModuleCache cache(device(), {.memory_limit_kernels = 1});
  const Kernel first = cache.compile(storing("1"));
  cache.share().compile(storing("1"));
  EXPECT_EQ(cache.stats().memory_hits, 1U);
  EXPECT_EQ(stored_by(cache.compile(storing("2"))), 2);
  EXPECT_EQ(stored_by(cache.compile(storing("1"))), 1);
  EXPECT_EQ(cache.stats().memory_hits, 1U);
  EXPECT_EQ(stored_by(first), 1);
}

CISTERN_ON_EVERY_BACKEND(MemoryCaches);

}  // namespace
}  // namespace cistern::test
