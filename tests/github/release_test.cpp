#include "github/hub.h"

namespace regreen {
namespace {

using ::testing::Contains;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

// The action's real scripts beside a small source tree. Its setup and package write a script that starts the built
// program, and fail if they are given a secret.
class Release : public ::testing::Test {
 protected:
  Release() {
    hub_.set("action_path", hub_.root().parent_path() / "action");
    hub_.set("releases", Json::array());
    const std::string start = "#!/bin/sh -e\ncd \"$(dirname \"$0\")/..\"\n! env | grep -q placeholder- || exit 9\n";
    const FileTexts files = {
        {"CMakeLists.txt", "project(regreen VERSION 2.3.4 LANGUAGES CXX)\n"},
        {"src/cli/main.cpp", "int main() {}\n"},
        {"launcher", fmt::format("#!/bin/sh\nexec '{}' \"$@\"\n", hub_.state().at("program").get<std::string>())},
        {"scripts/setup", start + "install -D launcher build/regreen\n"},
        {"scripts/package", start + "mkdir -p build/packages && cd build/packages && rm -f ./*\n"
                                    "{ cat ../../launcher; printf '\\0\\377\\r\\n'; echo $$; } >"
                                    "\"regreen-2.3.4-linux-$(uname -m)\"\n"
                                    "echo deb >regreen_2.3.4+1_all.deb\nsha256sum regreen* >SHA256SUMS\n"}};
    for (const auto& [path, text] : files) hub_.write("../action/" + path, text);
    hub_.shell(
        fmt::format("cd ../action && chmod +x scripts/* && mkdir assets && cp -r '{0}/assets/github' assets && "
                    "cd '{0}/scripts' && cp -r action release github \"$OLDPWD/scripts\"",
                    source_folder().string()));
  }

  Hub& hub() { return hub_; }
  Json releases() const { return hub_.state().at("releases"); }
  Strings downloads() const { return hub_.state().at("downloads").get<Strings>(); }
  std::string binary() const { return "regreen-2.3.4-linux-" + std::string(trim(hub_.shell("uname -m"))); }
  bool was_built() const { return hub_.has("../action/build/regreen"); }

  void publish() {
    const WorkflowJob job = hub_.release("v2.3.4");
    ASSERT_EQ(job.status, 0) << job;
  }

  void expect_complete() const {
    const Json release = releases().at(0);
    Strings names;
    for (const auto& asset : release.at("assets")) names.push_back(asset.at("name"));
    EXPECT_EQ(release.at("draft"), false);
    EXPECT_THAT(names, UnorderedElementsAre(binary(), "regreen_2.3.4+1_all.deb", "SHA256SUMS", "SOURCE_SHA256"));
  }

  void change_asset(const std::string& name, const std::string& field, const std::string& value) {
    Json changed = releases();
    for (auto& asset : changed.at(0).at("assets")) {
      if (asset.at("name") == name) asset[field] = value;
    }
    hub_.set("releases", changed);
  }

  WorkflowJob use_action() { return hub_.label(note_form("notes/a.txt"), {{"api-key", kKey}, {"mode", "plan"}}); }

  void expect_download() {
    const WorkflowJob job = use_action();
    EXPECT_EQ(job.outputs.at("shards"), "[1]") << job;
    EXPECT_THAT(downloads(), Contains(binary()));
    EXPECT_FALSE(was_built());
  }

  void expect_build(const std::string& reason) {
    const WorkflowJob job = use_action();
    EXPECT_EQ(job.outputs.at("shards"), "[1]") << job;
    EXPECT_THAT(job.log, HasSubstr(reason));
    EXPECT_TRUE(was_built());
    hub_.shell("rm -f ../action/build/regreen");
  }

  void expect_failure(const std::string& reason) {
    const WorkflowJob job = use_action();
    EXPECT_EQ(job.status, 3) << job;
    EXPECT_EQ(job.outputs.at("status"), "error");
    EXPECT_THAT(job.log, HasSubstr(reason));
    EXPECT_FALSE(was_built());
  }

 private:
  Hub hub_{notes()};
};

TEST_F(Release, IsPublishedOnceAndDownloadedByTheAction) {
  publish();
  expect_complete();
  const Json published = releases();
  EXPECT_THAT(hub().release("v2.3.4").log, HasSubstr("released already"));
  EXPECT_EQ(releases(), published);
  expect_download();

  hub().write("../action/src/cli/main.cpp", "int main() { return 1; }\n");
  const WorkflowJob moved = hub().release("v2.3.4");
  EXPECT_EQ(moved.status, 3);
  EXPECT_THAT(moved.log, HasSubstr("from other source"));
  EXPECT_EQ(releases(), published);
}

TEST_F(Release, NeedsTheVersionsTagAndTrueChecksums) {
  const WorkflowJob job = hub().release("v2.3.5");
  EXPECT_EQ(job.status, 3);
  EXPECT_THAT(job.log, HasSubstr("the version in CMakeLists.txt is 2.3.4"));
  EXPECT_FALSE(hub().has("../action/build/packages/SHA256SUMS"));

  hub().shell("echo 'echo more >>regreen_2.3.4+1_all.deb' >>../action/scripts/package");
  EXPECT_THAT(hub().release("v2.3.4").log, HasSubstr("FAILED"));
  EXPECT_THAT(releases(), IsEmpty());
}

TEST_F(Release, StaysADraftUntilARerunCompletesIt) {
  hub().set("mishaps", {{"repos/create-release", Strings{"done, then no answer"}},
                        {"repos/upload-release-asset", Strings{"secondary", "none", "done, then gateway timeout"}},
                        {"repos/update-release", Strings{"refused"}}});
  for (const char* step : {"request for release", "upload of regreen", "publication"}) {
    const WorkflowJob job = hub().release("v2.3.4");
    EXPECT_EQ(job.status, 3);
    EXPECT_THAT(job.log, HasSubstr(step));
    ASSERT_THAT(releases(), SizeIs(1));
    EXPECT_EQ(releases().at(0).at("draft"), true);
  }
  // The draft is now on the second page.
  Json all = releases();
  for (int id = 1; id <= 30; ++id)
    all.insert(all.begin(), Json{{"id", id}, {"tag_name", fmt::format("v1.0.{}", id)}, {"assets", Json::array()}});
  hub().set("releases", all);
  publish();
  ASSERT_THAT(releases(), SizeIs(31));
  hub().set("releases", Json::array({releases().back()}));
  expect_complete();
  expect_download();
}

TEST_F(Release, ThatAMaintainerHasPublishedGetsItsFiles) {
  hub().set("releases",
            Json::array({{{"id", 1}, {"tag_name", "v2.3.4"}, {"draft", false}, {"assets", Json::array()}}}));
  expect_build("lacks " + binary());
  publish();
  EXPECT_THAT(releases(), SizeIs(1));
  expect_complete();
}

TEST_F(Release, ThatCannotBeVerifiedFailsTheActionWithoutABuild) {
  publish();
  hub().set("mishaps", {{"repos/get-release-asset", Strings{"none", "unavailable", "none", "refused"}}});
  expect_failure("403 to the download of " + binary());
  change_asset(binary(), "content", fmt::format("#!/bin/sh\ntouch '{}/ran'\n", hub().root().string()));
  expect_failure("the checksum of " + binary());
  change_asset("SHA256SUMS", "content", "");
  expect_failure("SHA256SUMS has none");
  change_asset("SHA256SUMS", "name", "other");
  expect_failure("has no SHA256SUMS");
  EXPECT_FALSE(hub().has("ran"));
}

TEST_F(Release, IsReplacedByABuildWhereNoneMatches) {
  expect_build("has no release v2.3.4");
  publish();
  hub().set("action_repository", "acme/private");
  expect_build("acme/private has no release v2.3.4 that the token may read");
  hub().set("action_repository", "acme/regreen");
  hub().write("../action/src/cli/later.cpp", "int later;\n");
  expect_build("source differs from release v2.3.4");
  EXPECT_THAT(downloads(), ElementsAre("SOURCE_SHA256"));
}

TEST_F(Release, ThatDoesNotRunHereIsReplacedByABuild) {
  hub().shell("cd ../action && cp launcher working && echo '#!/absent/loader' >launcher");
  publish();
  hub().shell("cd ../action && mv working launcher");
  expect_build("does not run on this system");
}

TEST_F(Release, IsFoundThroughTheCloneOfALocalAction) {
  publish();
  hub().set("action_repository", "");
  expect_build("names no repository");
  hub().shell("cd ../action && git init -q && git remote add origin " + hub().state().at("url").get<std::string>() +
              "/acme/regreen");
  expect_download();
}

TEST_F(Release, IsNotLookedForOrBuiltForAStranger) {
  EXPECT_EQ(hub().comment(kIssue, "/regreen retry", {}, "guest").status, 0);
  hub().set("mishaps", {{"repos/get-collaborator-permission-level", Strings{"refused"}}});
  expect_failure("permission of dev");
  EXPECT_THAT(hub().bodies_sent("repos/get-release-by-tag"), IsEmpty());
}

}  // namespace
}  // namespace regreen
