#include "host/io/output_folder.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "facewright/error.hpp"
#include "tests/io/scratch_folder.hpp"

namespace facewright::io {
namespace {

namespace fs = std::filesystem;
using test::contents_of;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;
using testing::Pair;
using testing::ThrowsMessage;

class OutputFolderTest : public testing::Test {
 protected:
  /// A whole run, which writes `text` to each file.
  void run(const std::vector<std::string>& files, std::string_view text, const fs::path& input = {}) const {
    OutputFolder folder(out, {"size", files}, input);
    for (const std::string& name : files) folder.create(name).write(text);
    folder.commit({{"run", text}});
  }

  void expect_refused(const fs::path& folder, const Manifest& manifest, const fs::path& input,
                      const char* cause) const {
    const auto before = contents_of(out);
    EXPECT_THAT([&] { const OutputFolder opened(folder, manifest, input); },
                ThrowsMessage<OptionError>(HasSubstr(cause)));
    EXPECT_EQ(contents_of(out), before);
  }

  test::ScratchFolder scratch;
  fs::path out = scratch / "out";
};

TEST_F(OutputFolderTest, ARunReplacesAllEarlierResultsAndNothingElse) {
  run({"a.csv", "stale.npy"}, "first");
  scratch.write("out/notes.txt", "mine");
  run({"a.csv"}, "second");
  EXPECT_THAT(contents_of(out), ElementsAre(Pair("a.csv", "second"), Pair("notes.txt", "mine"),
                                            Pair("summary.json", HasSubstr("second"))));
}

TEST_F(OutputFolderTest, AnEarlierResultThatIsNowTheInputStays) {
  run({"a.csv", "faces.csv"}, "first");
  run({"a.csv"}, "second", out / "faces.csv");
  EXPECT_EQ(test::text_of(out / "faces.csv"), "first");
}

TEST_F(OutputFolderTest, AFailedRunChangesNothing) {
  OutputFolder(out, {"size", {"a.csv"}}).create("a.csv").write("never committed");
  EXPECT_FALSE(fs::exists(out));

  run({"a.csv"}, "first");
  const auto before = contents_of(out);
  OutputFolder(out, {"size", {"a.csv"}}).create("a.csv").write("never committed");
  EXPECT_EQ(contents_of(out), before);
}

TEST_F(OutputFolderTest, ACommitThatFailsHalfWayIsUndone) {
  run({"a.csv"}, "first");
  auto expected = contents_of(out);
  {
    OutputFolder folder(out, {"size", {"a.csv", "new.csv", "blocked"}});
    for (const char* name : {"a.csv", "new.csv", "blocked"}) folder.create(name).write("second");
    fs::create_directory(out / "blocked");
    EXPECT_THROW(folder.commit({}), OutputError);
  }
  expected["blocked"] = "";
  EXPECT_EQ(contents_of(out), expected);
}

TEST_F(OutputFolderTest, TheNextRunClearsUpAfterOneThatWasKilled) {
  run({"a.csv"}, "first");
  scratch.write("out/.facewright-staging/incoming/a.csv", "half");
  run({"a.csv"}, "second");
  EXPECT_THAT(contents_of(out), ElementsAre(Pair("a.csv", "second"), Key("summary.json")));
}

TEST_F(OutputFolderTest, RefusesToReplaceWhatItDidNotWrite) {
  run({"a.csv"}, "first");
  const fs::path mine = scratch.write("out/mine.csv", "mine");
  expect_refused(out, {"size", {"mine.csv"}}, {}, "mine.csv is not a result of an earlier run");
  expect_refused(out, {"size", {"a.csv"}}, out / "../out/a.csv", "a.csv is the input");
  expect_refused(out, {"size", {"a.csv"}}, out, "holds the input");
  expect_refused(out, {"inspect", {"b.csv"}}, {}, "holds the results of `size`");
  expect_refused(mine, {"size", {}}, {}, "is a file");
  scratch.write("out/summary.json", "[\"mine\"]");
  expect_refused(out, {"size", {}}, {}, "summary.json is not a result of an earlier run");
}

TEST_F(OutputFolderTest, ASubfolderComesWithItsFirstFileAndGoesWithItsLast) {
  {
    OutputFolder folder(out, {"size", {"plugs/1.stl"}});
    folder.create("plugs/1.stl").write("first");
    folder.add("plugs/2.stl").write("late");
    folder.commit({});
  }
  const auto before = contents_of(out / "plugs");
  EXPECT_THAT(before, ElementsAre(Pair("1.stl", "first"), Pair("2.stl", "late")));
  {
    OutputFolder folder(out, {"size", {"plugs/1.stl", "more/3.stl", "blocked"}});
    for (const char* name : {"plugs/1.stl", "more/3.stl", "blocked"}) folder.create(name).write("second");
    fs::create_directory(out / "blocked");
    EXPECT_THROW(folder.commit({}), OutputError);
  }
  EXPECT_EQ(contents_of(out / "plugs"), before);
  run({}, "third");
  EXPECT_THAT(contents_of(out), ElementsAre(Key("blocked"), Key("summary.json")));
}

TEST_F(OutputFolderTest, NoManifestReachesOutsideTheFolder) {
  const fs::path outside = scratch.write("elsewhere/mine.stl", "mine");
  const std::vector<std::string> names = {"../elsewhere/mine.stl", outside, "link/mine.stl", "real/../link/mine.stl"};
  const std::string edited = nlohmann::json{{"job", "size"}, {"files", names}}.dump();
  scratch.write("out/summary.json", edited);
  scratch.write("out/.facewright-staging/incoming/summary.json", edited);
  fs::create_directory(out / ".facewright-staging/outgoing");
  fs::create_directory(out / "real");
  fs::create_directory_symlink(scratch / "elsewhere", out / "link");
  run({"a.csv"}, "first");
  EXPECT_EQ(test::text_of(outside), "mine");
  for (const std::string& name : names)
    expect_refused(out, {"size", {name}}, {}, "would not lie in an ordinary folder");
  EXPECT_THROW(OutputFolder(out, {"size", {}}).add("link/new.stl"), OptionError);
}

TEST_F(OutputFolderTest, TwoRunsCannotShareAFolder) {
  OutputFolder first(out, {"size", {"a.csv"}});
  first.create("a.csv").write("first");
  EXPECT_THAT([&] { run({"a.csv"}, "second"); }, ThrowsMessage<OutputError>(HasSubstr("another run")));
  first.commit({});
  EXPECT_EQ(test::text_of(out / "a.csv"), "first");
}

}  // namespace
}  // namespace facewright::io
