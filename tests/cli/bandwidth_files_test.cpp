#include "bandwidth/json_file.hpp"
#include "bandwidth/settings.hpp"
#include "bandwidth_fleet.hpp"
#include "support/backends.hpp"

namespace cistern::test::fleet {
namespace {

using testing::HasSubstr;

TEST(BandwidthWords, SizesAreReadAsPeopleWriteThem) {
  for (const char* text : {"536870912", "512MiB", "512 mib", "512M", "0.5GiB"})
    EXPECT_EQ(parse_size(text), 512u << 20) << text;
  EXPECT_EQ(parse_size("1.5GB"), 1'500'000'000u);
  for (const char* text :
       {"", "0", "-1", "1.5", "1e3", "MiB", "5 bits", "1,5G", "2TiB", "nanM", "infG"}) {
    EXPECT_THAT([&] { parse_size(text); }, throws<InvalidArgument>("--size is")) << text;
  }
}

TEST(BandwidthWords, PlacesAreReadAsTheyArePrinted) {
  for (const char* text : {"rank0/host", "rank12/cuda:3", "rank1/pinned:0@numa2",
                           "rank0/vulkan-host:1", "rank2/egm"}) {
    EXPECT_EQ(label(parse_place(text)), text);
  }
  EXPECT_EQ(label(parse_place(" CUDA:1")), "rank0/cuda:1");
  for (const char* text : {"", "gpu", "rank1", "rank1host", "rank-1/host", "host:1", "cuda@numa0",
                           "cuda:", "cuda:1x"}) {
    EXPECT_THAT([&] { parse_place(text); }, throws<InvalidArgument>("is not a place")) << text;
  }
}

TEST(BandwidthFiles, MayHaveMarksCommentsAndUtf16) {
  const std::string clean = R"({"host_memcpy": 5.5})";
  std::string little = "\xff\xfe", big = "\xfe\xff";
  for (const char c : clean) little += {c, 0}, big += {0, c};
  for (const std::string& bytes : {"\xef\xbb\xbf" + clean + "\r\n", "// Ours\r\n" + clean, little,
                                   big, std::string(R"({"host_memcpy": "5.5"})")}) {
    EXPECT_EQ(parse_limits(bytes).at("host_memcpy").value, 5.5);
  }
  EXPECT_THAT(parse_limits(R"({"device_local_copy": "80 %"})").at("device_local_copy"),
              testing::FieldsAre(0.8, true));
}

TEST(BandwidthFiles, LimitsThatWouldCheckNothingAreRefused) {
  for (const auto& [bytes, cause] :
       std::map<std::string, std::string>{{"", "not JSON"},
                                          {"{}", "such as"},
                                          {std::string(100'000, '['), "nested"},
                                          {R"({"host_memcpy": 1, "host_memcpy": 2})", "twice"},
                                          {R"({"host_memcopy": 1})", "'host_memcopy' is no test"},
                                          {R"({"host": 1})", "is no test"},
                                          {R"({"host_memcpy": "5,5"})", "positive number"},
                                          {R"({"host_memcpy": "nan"})", "positive number"},
                                          {R"({"host_latency": "80%"})", "number of ns"}}) {
    EXPECT_THAT([&text = bytes] { parse_limits(text); }, throws<FormatError>(cause));
  }
}

TEST(BandwidthFiles, RacksNameHostsRanksAndRanges) {
  const auto read = [](const std::string& bytes) {
    return [=] { return parse_racks(bytes, {"n1.example", "n1.example", "n10", "n2", "n2"}); };
  };
  EXPECT_EQ(read(R"({"a": ["N1", "elsewhere"], "b": [2, "3-4"]})")(),
            (std::map<std::string, std::vector<int>>{{"a", {0, 1}}, {"b", {2, 3, 4}}}));
  EXPECT_THAT(read(R"({"a": "0-3"})"), throws<FormatError>("rank 4, on n2, is in 0 racks"));
  EXPECT_THAT(read(R"({"a": "0-4", "b": "n10"})"),
              throws<FormatError>("rank 2, on n10, is in 2 racks"));
  EXPECT_THAT(read(R"({"a": "0-2000000000"})"), throws<FormatError>("this job has 0 to 4"));
}

TEST(BandwidthFiles, CopiesInAListRunAtOnce) {
  const Plan plan = parse_copies(R"([{"source": "pinned", "destination": "cuda", "type": "SM"},
      [{"source": "host", "destination": "rank1/host", "mpi": true, "name": "out"},
       {"source": "rank1/host", "destination": "host", "direction": "read"}]])",
                                 2);
  ASSERT_EQ(plan.size(), 2u);
  EXPECT_THAT(plan[0].links.at(0).copies.at(0).method,
              testing::FieldsAre(Direction::Write, CopyType::Kernel, false));
  EXPECT_EQ(key_of(plan[1].links.at(0)), LinkKey("rank0/host", "rank1/host", "out"));
  EXPECT_THAT(plan[1].links.at(1).copies.at(0).method,
              testing::FieldsAre(Direction::Read, CopyType::Engine, false));
  for (const auto& [bytes, cause] : std::map<std::string, std::string>{
           {"[]", "lists no copy"},
           {"[3]", "copy 1 is 3"},
           {R"({"source": "host"})", "destination of copy 1 is missing"},
           {R"({"source": "host", "destination": "rank2/host"})", "names rank 2"},
           {R"({"source": "host", "destination": "host", "typ": "sm"})", "the key 'typ'"},
           {R"({"source": "host", "destination": "host", "type": "dma"})", "engine or kernel"},
           {R"({"source": "multicast", "destination": "cuda"})", "neither read nor sent"}}) {
    EXPECT_THAT([&text = bytes] { parse_copies(text, 2); }, throws<FormatError>(cause));
  }
}

Report report_of(int ranks) {
  Report report = {.machine = machine_of(ranks, 18), .size_bytes = 1024, .samples = 3};
  report.outcomes = {
      outcome_of("device_to_device_memcpy_read_ce", report.machine, [](const PlannedCopy& copy) {
        return copy.source.rank == 1 && copy.destination.rank == 0 ? 100 : 700;
      })};
  judge(report.outcomes[0], {});
  return report;
}

TEST(BandwidthFiles, ReportIsItsOwnBaselineAtTheSameSizeAlone) {
  const std::string json = as_json(report_of(2));
  EXPECT_EQ(parse_baseline(json, 1024)
                .at("device_to_device_memcpy_read_ce")
                .at({"rank1/cuda:1", "rank0/cuda:0", ""}),
            100e9);
  EXPECT_THAT([&] { parse_baseline(json, 2048); }, throws<FormatError>("give --size 1024"));
  EXPECT_THAT([] { parse_baseline(as_json({.error = "interrupted"}), 0); },
              throws<FormatError>("ended early"));
  EXPECT_THAT([&] { parse_baseline(json.substr(0, 300), 1024); }, throws<FormatError>("not JSON"));
  EXPECT_THAT([] { parse_baseline(R"({"tests": [], "schema_version": 2})", 1); },
              throws<FormatError>("schema_version is 2"));
  EXPECT_THAT([] { parse_baseline(R"({"tests": [{"name": "a", "results": [{}]}]})", 1); },
              throws<FormatError>("gbps in a is missing"));
}

TEST(BandwidthReports, MapEveryLinkOf72RanksInOnePage) {
  const std::string html = as_html(report_of(72));
  std::size_t cells = 0;
  for (std::size_t at = 0; (at = html.find(" title=", at)) != std::string::npos; ++at) ++cells;
  EXPECT_EQ(cells, 72u * 71);
  EXPECT_THAT(html, HasSubstr(R"(class="bad" title="rank1/cuda:1 -&gt; rank0/cuda:0)"));
  EXPECT_LT(html.find("<th>rank9/"), html.find("<th>rank10/"));
  for (const char* outside : {"<script", "src=", "url(", "http:", "https:"})
    EXPECT_THAT(html, Not(HasSubstr(outside)));
  EXPECT_THAT(as_text(report_of(72).outcomes[0]),
              HasSubstr("5112 links: median 700.0, best 700.0 GB/s"));
  EXPECT_THAT(as_text(report_of(8).outcomes[0]), HasSubstr("rank1/cuda:1  100.0!      -   700.0"));
}

TEST(BandwidthReports, KeepUsersTextAsText) {
  Report report = report_of(2);
  const std::string text = "=<b>\"x\",\x1b\xff";
  report.machine.endpoints[0].host = report.outcomes[0].results[0].name = text;
  report.notes = {text};
  report.absences = {"--expect-gpus"};
  report.outcomes.push_back({.test = &test_named("rank_bisect"), .unplanned = "needs"});
  EXPECT_THAT(as_html(report), AllOf(HasSubstr("=&lt;b&gt;&quot;x&quot;"), Not(HasSubstr("=<b>"))));
  EXPECT_THAT(as_csv(report), HasSubstr(",\"'=<b>\"\"x\"\","));
  EXPECT_THAT(machine_as_text(report) + as_text(report.outcomes[0]) + verdict_as_text(report),
              Not(HasSubstr("\x1b")));
  EXPECT_EQ(Json::parse(as_json(report))["notes"][0], "=<b>\"x\",\x1b\uFFFD");

  int commas = 0;
  bool quoted = false;
  for (const char c : as_csv(report)) {
    quoted = quoted != (c == '"');
    commas += static_cast<int>(c == ',' && !quoted);
    if (c == '\n') {
      EXPECT_EQ(std::exchange(commas, 0), 28);
    }
  }
}

}  // namespace
}  // namespace cistern::test::fleet
