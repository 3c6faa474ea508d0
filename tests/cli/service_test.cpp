// With a model behind a socket, where time passes between a request and its reply.

#include <csignal>

#include "base/interrupt.h"
#include "cli/program.h"
#include "support/loopback.h"

namespace regreen {
namespace {

const std::string kKey = "key-that-must-not-show";

class Service : public ::testing::Test {
 protected:
  std::unique_ptr<Process> start(const Loopback& server, const Strings& flags = {}) {
    Strings arguments = sample_.arguments({"--model", "compat/m", "--base-url", server.url(), "--protocol", "text"});
    append(arguments, flags);
    Command command = regreen_command(sandbox_, arguments, {{"REGREEN_API_KEY", kKey}});
    command.arguments.insert(command.arguments.begin(), {"sh", "-c", "echo $$ >../pid; exec \"$@\"", "sh"});
    return must(Process::start(command, Process::Streams::interactive));
  }

  void signal_it(int number) const { kill(std::stoi(sandbox_.read("../pid")), number); }

  const Sample& sample_ = initials();
  const Answer right_ = streamed("__BEGIN__\n" + sample_.solution + "__END__\n");
  Sandbox sandbox_{sample_.files};
};

TEST_F(Service, AnEditByTheUserMeanwhileIsAConflictAndSurvives) {
  const Loopback server([&](const Received&) {
    sandbox_.write(sample_.target, "mine");
    return right_;
  });
  const Ran ran = finish(*start(server));
  EXPECT_EQ(ran.outcome(), "conflict by conflict");
  EXPECT_EQ(sandbox_.read(sample_.target), "mine");
  EXPECT_THAT(sandbox_.read(ran.task()["patch"]), HasSubstr("name.upper()"));
}

TEST_F(Service, ARefusedKeyStopsAtOnceAndShowsNowhere) {
  sandbox_.write("test_initials.py",
                 "import initials, os\ndef test_a():\n    assert not list(os.environ) + ['" + kKey + "']\n");
  const Loopback server(
      [](const Received&) { return Answer{R"({"error": {"message": "bad key )" + kKey + "\"}}", 401}; });
  const Ran ran = finish(*start(server));
  EXPECT_EQ(ran.status, 3);
  ASSERT_EQ(server.requests().size(), 1);
  for (const auto& text : {ran.out, ran.err, server.requests()[0].body, sandbox_.shell("cat .regreen/journal.db*")}) {
    EXPECT_FALSE(contains(text, kKey));
  }
}

TEST_F(Service, TestsGetAKeyOnlyWhenItIsPassedOn) {
  const Loopback server([&](const Received&) { return right_; });
  const Strings flags = {"--dry-run", "--max-requests", "1", "--check", "test -z \"$REGREEN_API_KEY\""};
  EXPECT_EQ(finish(*start(server, flags)).status, 0);
  Strings passing_it = flags;
  append(passing_it, {"--pass-env", "REGREEN_API_KEY"});
  EXPECT_EQ(finish(*start(server, passing_it)).status, 1);
}

TEST_F(Service, TheCostCapHolds) {
  const Loopback server([](const Received&) { return streamed("Thinking."); });
  const Ran ran = finish(*start(server, {"--price", "100,100", "--max-cost", "0.5"}));
  EXPECT_EQ(ran.outcome(), "rejected by budget");
  EXPECT_DOUBLE_EQ(ran.json()["usage"]["cost_usd"], 0.4);
  EXPECT_LT(parse_json(server.requests().back().body).at("max_tokens"), 3000);
}

TEST_F(Service, APromptThatDoesNotFitIsCutDown) {
  sandbox_.write("test_initials.py",
                 sample_.files.at("test_initials.py") + "\ndef test_long():\n" +
                     replace_all(std::string(200, 'x'), "x", "    assert initials('A B') == 'AB'\n"));
  std::size_t first_size = 0;
  const Loopback server([&](const Received& request) {
    if (first_size == 0) first_size = request.body.size();
    return request.body.size() < first_size
               ? right_
               : Answer{R"({"error": {"code": "context_length_exceeded", "message": "maximum context length"}})", 400};
  });
  EXPECT_EQ(finish(*start(server, {"--restarts", "0"})).outcome(), "accepted");
  EXPECT_GT(server.requests().size(), 1);
}

TEST_F(Service, AnInterruptLeavesTheTreeAsItWas) {
  const Loopback server([&](const Received&) {
    signal_it(SIGINT);
    return Answer{.then = Answer::Then::fall_silent};
  });
  EXPECT_EQ(finish(*start(server)).status, 130);
  EXPECT_EQ(sandbox_.read(sample_.target), sample_.files.at(sample_.target));
}

TEST_F(Service, AKillInPlaceIsMendedByTheNextCommand) {
  const Loopback server([](const Received&) { return streamed("__BEGIN__\nimport time\ntime.sleep(600)\n__END__\n"); });
  const auto process = start(server, {"--workspace", "in-place"});
  while (process->running() && !contains(sandbox_.read(sample_.target), "sleep")) must(sleep_for(Seconds(0.02)));
  signal_it(SIGKILL);
  finish(*process);
  ASSERT_THAT(sandbox_.read(sample_.target), HasSubstr("sleep"));
  EXPECT_THAT(regreen(sandbox_, {"show"}).err, HasSubstr("put back"));
  EXPECT_EQ(sandbox_.read(sample_.target), sample_.files.at(sample_.target));
}

TEST_F(Service, ATerminalGetsALiveLineAndColourUnlessNoColorIsSet) {
  const Loopback server([&](const Received&) { return right_; });
  const auto on_terminal = [&](const std::string& no_color) {
    Command command = regreen_command(sandbox_,
                                      {"fix", sample_.target, "--test", "pytest", "--model", "compat/m", "--base-url",
                                       server.url(), "--protocol", "text", "--dry-run"},
                                      {{"TERM", "xterm"}, {"NO_COLOR", no_color}});
    command.arguments.insert(command.arguments.begin(), {"python3", "-c", "import pty, sys; pty.spawn(sys.argv[1:])"});
    return must(run(command)).output;
  };
  EXPECT_THAT(on_terminal(""), AllOf(HasSubstr("running the tests"), HasSubstr("\x1b[31m-    return name[0]")));
  EXPECT_THAT(on_terminal("1"), AllOf(HasSubstr("\n-    return name[0]"), Not(HasSubstr("\x1b[0m"))));
}

}  // namespace
}  // namespace regreen
