// The pages that the command writes, as headless Chromium reads them.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <iterator>

#include "facewright/io.hpp"
#include "tests/cli/process.hpp"
#include "tests/support/point_sets.hpp"
#include "tests/support/sizings.hpp"

namespace facewright::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::Each;
using testing::HasSubstr;
using testing::Not;

class Browser : public testing::Test {
 protected:
  static constexpr const char* script = "<script>document.title='ran'</script>";

  /// Faces, groups and a rejection whose names would be markup or a formula.
  void SetUp() override {
    Population crew = simulated({.count = 40});
    crew.faces[0].id = script;
    crew.faces[1].id = "=1+1";
    Population one;
    one.add(script, area_of(crew, crew.faces[0]));
    std::string subjects = "face,<i>trade,passed\n";
    for (int i = 0; const Face& face : crew.faces) {
      subjects += fmt::format("{},{},{}\n", face.id, i % 2 == 0 ? "<script>" : "=2+2", i % 3 == 0 ? "no" : "yes");
      ++i;
    }
    scratch.write("subjects.csv", subjects);
    crew.add("<img src=x>", {{{1, 2, 3}}, {}});
    const Executor executor({.device = Device::cpu});
    write_population(executor, crew, scratch / "crew.csv");
    write_population(executor, one, scratch / "one.csv");
    make("size crew.csv -o sizes --sizes 1..4 --tolerance 0.5 --subjects subjects.csv --restarts 8 --no-plugs");
  }

  void make(const std::string& line) const {
    std::istringstream words(line);
    const Finished finished = run_facewright(scratch.path(), {std::istream_iterator<std::string>(words), {}});
    EXPECT_THAT(finished.status, testing::AnyOf(0, 3)) << line << ": " << finished.err;
  }

  /// It can resolve no name, so nothing leaves the machine even if a page asks.
  Finished open(const char* page, std::vector<std::string> options) const {
    options.insert(options.begin(), {"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--no-proxy-server",
                                     "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
                                     "--enable-logging=stderr", "--user-data-dir=" + (scratch / "profile").string()});
    options.push_back("file://" + (scratch / page).string());
    return run_program(scratch.path(), options);
  }

  static std::vector<std::string> console_of(const Finished& browser) {
    std::vector<std::string> messages;
    std::istringstream lines(browser.err);
    for (std::string line; std::getline(lines, line);) {
      if (line.contains(":CONSOLE")) messages.push_back(line);
    }
    return messages;
  }

  std::string report_in(const std::string& folder) const { return text_of(scratch / folder / "report.html"); }

  ScratchFolder scratch;
};

TEST_F(Browser, KeepsNamesAsTextAndPrints) {
  const Finished browser = open("sizes/report.html", {"--dump-dom", "--print-to-pdf=report.pdf"});
  if (browser.status == no_such_program) GTEST_SKIP() << "chromium is not installed";
  ASSERT_EQ(browser.status, 0) << browser.err;
  EXPECT_THAT(browser.out, AllOf(HasSubstr("<title>Mask sizes</title>"), HasSubstr("These faces are simulated"),
                                 HasSubstr(">&lt;i&gt;trade: &lt;script&gt;</td>"), HasSubstr("trade: =2+2</text>"),
                                 HasSubstr(">&lt;img src=x&gt;</td>"), Not(ContainsRegex("<script|<img"))));
  for (const char* heading : {"Custom masks", "Prototypes", "Gap around the seal", "Tolerance", "Groups", "Features",
                              "How many sizes", "Variogram", "Notes", "Set aside"}) {
    EXPECT_THAT(browser.out, HasSubstr(fmt::format(">{}</h2>", heading)));
  }
  EXPECT_THAT(text_of(scratch / "report.pdf").substr(0, 5), "%PDF-");
}

// A page's policy turns any request into a message on the console, where faults in its SVG go too.
TEST_F(Browser, FindsNoRequestAndNoFaultInAnyPage) {
  std::string points;
  for (const auto [x, y, z] : scattered(80, 1).points) points += fmt::format("{},{},{}\n", x, y, z);
  scratch.write("points.csv", points);
  make("modes points.csv --range 26,19 -o modes");
  make("inspect one.csv -o inspect");
  make("assign sizes one.csv --library crew.csv -o one");
  make("assign sizes crew.csv --subjects subjects.csv --fit-test passed -o all");
  make("size crew.csv --sizes 1 --components 1 --features form -o single");
  EXPECT_THAT(report_in("all"), AllOf(HasSubstr(">=1+1</td>"), HasSubstr("26 of 40")));
  EXPECT_THAT(report_in("inspect"), HasSubstr("<h1>Face &#60;script&#62;"));
  EXPECT_THAT(report_in("single"), HasSubstr("plugs/size-N.stl"));
  EXPECT_THAT(report_in("one"), HasSubstr(">Library plugs</h2>"));

  std::string frames;
  for (const char* folder : {"sizes", "modes", "inspect", "one", "all", "single"}) {
    frames += fmt::format(R"(<iframe src="{}/report.html"></iframe>)", folder);
    const std::string page = report_in(folder);
    EXPECT_NE(page.find("</svg>"), std::string::npos) << folder;
    for (const char* fault : {"<script", "nan", "inf", "922337"})
      EXPECT_EQ(page.find(fault), std::string::npos) << folder << fault;
  }
  scratch.write("planted.html", report_in("modes") + R"(<img src="absent.png"><svg><path d="M0 nan"/></svg>)");
  scratch.write("frames.html", frames + R"(<iframe src="planted.html"></iframe>)");
  const Finished browser = open("frames.html", {"--dump-dom"});
  if (browser.status == no_such_program) GTEST_SKIP() << "chromium is not installed";
  EXPECT_THAT(console_of(browser),
              AllOf(Each(HasSubstr("planted.html")), Contains(HasSubstr("absent.png")), Contains(HasSubstr("M0 nan"))));
}

}  // namespace
}  // namespace facewright::test
