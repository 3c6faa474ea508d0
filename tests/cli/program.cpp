#include "cli/program.h"

#include "model/providers.h"

namespace regreen {

std::string Ran::outcome() const {
  if (out.empty()) return fmt::format("exit {}: {}", status, err);
  const Json result = task();
  const std::string word = result.at("status");
  return result.at("reasons").empty() ? word : word + " by " + result["reasons"][0]["check"].get<std::string>();
}

std::ostream& operator<<(std::ostream& stream, const Ran& ran) { return stream << ran.out << ran.err; }

Command regreen_command(const Sandbox& sandbox, Strings arguments, Environment environment) {
  arguments.insert(arguments.begin(), REGREEN_PROGRAM);
  for (const auto& name : key_variables()) environment.try_emplace(name);
  environment.try_emplace("XDG_CONFIG_HOME", sandbox.root().parent_path() / "config");
  return {std::move(arguments), std::move(environment), sandbox.root()};
}

Ran finish(Process& process) {
  Ran ran;
  ran.status = must(process.wait({.on_output = [&](std::string_view bytes) { ran.out += bytes; }})).status;
  ran.err = process.errors();
  return ran;
}

Ran regreen(const Sandbox& sandbox, const Strings& arguments, const Environment& environment) {
  return finish(*must(Process::start(regreen_command(sandbox, arguments, environment), Process::Streams::interactive)));
}

Json calls(const std::string& tool, const Json& arguments) {
  return {{"calls", Json::array({{{"name", tool}, {"arguments", arguments}}})}};
}

Json writes(const std::string& path, const std::string& content) {
  return calls("write_file", {{"path", path}, {"content", content}});
}

Json says(const std::string& text) { return {{"text", text}}; }

Strings replaying(const Sandbox& sandbox, const std::vector<Json>& replies) {
  std::string lines;
  for (const auto& reply : replies) lines += to_text(reply) + "\n";
  sandbox.write("../replies.jsonl", lines);
  return {"--model", "replay/" + (sandbox.root() / "../replies.jsonl").string(), "--max-requests",
          std::to_string(replies.size())};
}

Strings requests_sent(const Sandbox& sandbox) {
  Strings requests;
  const Json shown = regreen(sandbox, {"show", "--json"}).json();
  for (const auto& event : shown.at("events")) {
    if (event["kind"] != "asked") continue;
    requests.push_back(join(event["data"]["results"], "\n") + event["data"]["text"].get<std::string>());
  }
  return requests;
}

std::string rendered_page(const Sandbox& sandbox, const std::string& fragment) {
  const std::string dom = sandbox.shell(
      fmt::format("chromium --headless {} --disable-gpu --disable-background-networking --disable-component-update "
                  "--no-first-run --user-data-dir=../browser --dump-dom 'file://{}/page.html#{}'",
                  geteuid() == 0 ? "--no-sandbox" : "", sandbox.root().parent_path().string(), fragment));
  return dom.substr(dom.find("<main>"), dom.find("</main>") - dom.find("<main>"));
}

FileTexts Sample::files_with(FileTexts more) const {
  more.insert(files.begin(), files.end());
  return more;
}

Strings Sample::arguments(const Strings& flags) const {
  Strings all = {"fix", target, "--test", command, "--json"};
  append(all, flags);
  return all;
}

Ran Sample::fix(const Sandbox& sandbox, const std::vector<Json>& replies, const Strings& flags) const {
  Strings all = arguments(replaying(sandbox, replies));
  append(all, flags);
  return regreen(sandbox, all);
}

std::string Sample::outcome_of(const std::string& code) const {
  const Sandbox sandbox(files);
  if (files.contains("package.json")) sandbox.link_node_modules();
  const Ran ran = fix(sandbox, {writes(target, code)});
  EXPECT_EQ(sandbox.read(target), ran.status == 0 ? code : files.at(target)) << ran;
  return ran.outcome();
}

const Sample& initials() {
  static const Sample sample = {
      "initials.py",
      "python3 -m pytest -q test_initials.py",
      {{"initials.py", "def initials(name):\n    return name[0]\n"},
       {"test_initials.py", R"(from initials import initials

def test_one_name():
    assert initials("Plato") == "P"

def test_two_names():
    assert initials("Green Tea") == "GT"

def test_lower_case():
    assert initials("salt and pepper") == "SAP"
)"}},
      "def initials(name):\n    return ''.join(word[0] for word in name.upper().split())\n",
  };
  return sample;
}

}  // namespace regreen
