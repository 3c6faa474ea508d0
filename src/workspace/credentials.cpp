#include "workspace/credentials.h"

#include "base/regex.h"
#include "base/secrets.h"

namespace regreen {
namespace {

const Strings kHomeCredentials = {
    // Shells, git and signing
    ".bash_history", ".zsh_history", ".python_history", ".node_repl_history", ".irb_history",
    ".local/share/fish/fish_history", ".env", ".netrc", ".authinfo", ".ssh", ".gnupg", ".git-credentials",
    ".config/git/credentials", ".config/gh", ".config/hub", ".config/glab-cli",
    // Password stores and browsers
    ".password-store", ".local/share/keyrings", ".local/share/python_keyring", ".config/op", ".config/sops",
    ".config/Bitwarden CLI", ".vault-token", ".mozilla", ".config/google-chrome", ".config/chromium",
    // Package registries
    ".npmrc", ".yarnrc", ".yarnrc.yml", ".bunfig.toml", ".config/pnpm/rc", ".pypirc", ".config/pypoetry/auth.toml",
    ".local/share/uv/credentials", ".gem/credentials", ".local/share/gem/credentials", ".bundle/config",
    ".cargo/credentials", ".cargo/credentials.toml", ".m2/settings.xml", ".m2/settings-security.xml",
    ".gradle/gradle.properties", ".sbt/.credentials", ".composer/auth.json", ".config/composer/auth.json",
    ".nuget/NuGet/NuGet.Config", ".docker/config.json", ".config/containers/auth.json", ".cache/huggingface/token",
    ".cache/huggingface/stored_tokens", ".kaggle",
    // The addresses and tokens of build daemons, which run outside the workspace
    ".gradle/daemon", ".m2/mvnd",
    // Databases
    ".pgpass", ".pg_service.conf", ".psql_history", ".my.cnf", ".mylogin.cnf", ".mysql_history", ".snowsql",
    ".dbt/profiles.yml", ".databrickscfg",
    // Clouds
    ".aws", ".azure", ".boto", ".s3cfg", ".oci", ".kube", ".config/gcloud", ".config/doctl", ".config/rclone",
    ".config/configstore", ".config/netlify", ".config/.wrangler", ".local/share/com.vercel.cli", ".fly/config.yml",
    ".terraformrc", ".terraform.d/credentials.tfrc.json", ".pulumi/credentials.json", ".sentryclirc",
    // Coding agents
    ".claude/.credentials.json", ".claude.json", ".codex/auth.json", ".gemini/oauth_creds.json", ".gemini/.env",
    ".config/github-copilot", ".config/cursor/auth.json", ".local/share/opencode/auth.json", ".aider.conf.yml",
    ".config/io.datasette.llm/keys.json"};

void add_first_files(const Project& project, const std::string& folder, Strings& paths) {
  // Settings folders are small. The limit avoids scanning all of a build's output.
  constexpr int kMaxEntries = 100;
  std::error_code error;
  fs::recursive_directory_iterator entry(project.root / folder, fs::directory_options::skip_permission_denied, error);
  for (int count = 0; !error && entry != end(entry) && count < kMaxEntries; entry.increment(error), ++count) {
    const std::string path = entry->path().lexically_relative(project.root);
    if (is_generated(path + "/")) entry.disable_recursion_pending();
    if (is_file(entry->path())) paths.push_back(path);
  }
}

}  // namespace

std::vector<fs::path> home_credentials(const Project& project, const Strings& exposed_paths) {
  std::vector<fs::path> paths;
  const fs::path home = home_folder();
  Strings names = home.empty() ? Strings() : kHomeCredentials;
  if (const fs::path gradle = canonical_path(environment_variable("GRADLE_USER_HOME"));
      !gradle.empty() && gradle != canonical_path(home / ".gradle"))
    names.push_back(gradle / "daemon");
  for (const auto& name : names) {
    const fs::path path = canonical_path(home / name);
    const auto exposes_path = [&](const auto& given) { return is_within(path, canonical_path(given)); };
    // A history file is often a link to /dev/null.
    if (!(is_file(path) || is_folder(path)) || is_within(project.root, path)) continue;
    if (std::ranges::none_of(exposed_paths, exposes_path)) paths.push_back(path);
  }
  return paths;
}

std::string placeholder_for(const fs::path& credentials) {
  // Maven refuses an empty file, and ignores a downloaded package unless the package's mirror is configured.
  if (credentials.filename() != "settings.xml") return "";
  static const Regex harmless(R"((?s)(<mirrors>.*?</mirrors>|<localRepository>.*?</localRepository>))", Regex::bytes);
  std::string text = read_file(credentials).value_or(""), kept;
  Regex(R"((?s)<!--.*?-->)", Regex::bytes).replace_all(text, "");
  std::string_view rest = text;
  for (std::string element; harmless.find_next(rest, &element);) kept += element;
  return "<settings>" + redact(kept) + "</settings>\n";
}

bool has_secret_name(std::string_view path) {
  // As bytes, since a name need not be UTF-8.
  static const Regex secret(
      R"((?i)(^|/)(\.env[._-][^/]*|\.envrc|\.secrets?(\.\w+)?|\.flaskenv|\.dev\.vars[^/]*|\.netrc|\.npmrc|\.pypirc|\.pgpass|\.my\.cnf|)"
      R"(\.git-credentials|\.htpasswd|\.aws/credentials|\.streamlit/secrets\.toml|id_(rsa|dsa|ecdsa|ed25519)[^/]*|)"
      R"([^/]*\.(env|pem|key|p12|pfx|jks|keystore|tfstate))(\.bak|\.backup|\.old|\.orig|~)?$)",
      Regex::bytes);
  static const Regex sample(R"([._-](example|sample|template)$)", Regex::bytes);
  return secret.search(path) && !sample.search(path);
}

Strings secret_files(const Project& project) {
  Strings paths = project.entries(".");
  append(paths, ignored_files(project));
  std::erase_if(paths, [](const auto& path) { return !has_secret_name(path) || is_generated(path); });
  for (auto& path : paths) path = project.real_path(path).value_or(path);
  return paths;
}

Strings ignored_files(const Project& project) {
  Strings paths;
  for (const auto& path :
       split(project.git({"ls-files", "-zoi", "--exclude-standard", "--directory"}).value_or(""), '\0')) {
    if (is_generated(path)) continue;
    path.ends_with('/') ? add_first_files(project, path, paths) : paths.push_back(path);
  }
  return paths;
}

}  // namespace regreen
