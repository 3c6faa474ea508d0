#include "propose/draft.h"

#include "propose/saved_text.h"

namespace regreen {

Draft Draft::with(ChangeSet change) const {
  Draft other = *this;
  other.change_ = std::move(change);
  return other;
}

Result<std::string> Draft::read(std::string_view given) const {
  const std::string path = TRY(project_.resolve(given));
  if (!scope_.refusal(path) && !base_->contains(path) && !change_.contains(path)) {
    if (Content content = TRY(bytes(path))) base_->emplace(path, std::move(content));
  }
  return peek(given);
}

Result<std::string> Draft::peek(std::string_view given) const {
  const std::string path = TRY(project_.resolve(given));
  const Content content = is_hidden(given, path) ? Content() : TRY(bytes(path));
  if (!content) return fail(ErrorKind::usage, "{}: no such file, or not one that may be shown", given);
  TRY(check_editable(given, *content));
  return decoded(*content);
}

Result<bool> Draft::exists(std::string_view given) const { return TRY(bytes(TRY(editable(given)))).has_value(); }

Result<> Draft::write(std::string_view given, std::string_view text) {
  const std::string path = TRY(editable(given));
  const std::string original = TRY(bytes(path)).value_or("");
  TRY(check_editable(given, original));
  std::string saved = TRY(encoded_like(text, original));
  TRY(check_editable("the new text", saved));
  return put(path, std::move(saved));
}

Result<> Draft::remove(std::string_view given) {
  TRY(read(given));
  return put(TRY(editable(given)), std::nullopt);
}

Result<> Draft::move(std::string_view given, std::string_view to) {
  const std::string destination = TRY(editable(to));
  if (TRY(bytes(destination))) return fail(ErrorKind::usage, "{} is there already", to);
  TRY(put(destination, TRY(bytes(TRY(editable(given))))));
  return remove(given);
}

Result<Strings> Draft::list(std::string_view given) const {
  Strings shown;
  const std::string path = TRY(project_.resolve(given));
  if (is_file(project_.root / path) && is_hidden(given, path)) return shown;
  // An installed package's file is still there when it is asked for by name.
  if (is_file(project_.root / path)) return Strings{project_.shown(path)};
  const Strings paths = TRY(project_.list(path, with_change({}, change_)));
  visibility_->note_not_ignored(paths);
  for (const auto& found : paths) {
    if (!visibility_->hides(found)) shown.push_back(project_.shown(found));
  }
  return shown;
}

Result<std::string> Draft::editable(std::string_view given) const {
  std::string path = TRY(project_.resolve(given));
  // A folder does not open what git ignores in it, such as a build's output.
  const bool is_closed = is_hidden(given, path) || (!scope_.names(path) && project_.is_ignored(path));
  const auto refusal = is_closed ? scope_.refusal(path).value_or("may not be shown or edited") : scope_.refusal(path);
  if (refusal) return fail(ErrorKind::usage, "{} {}. You may edit: {}", given, *refusal, editable_list());
  for (fs::path folder = fs::path(path).parent_path(); !folder.empty(); folder = folder.parent_path()) {
    if (change_.contains(folder) ? change_.at(folder).after.has_value() : is_file(project_.root / folder))
      return fail(ErrorKind::usage, "{} is a file, not a folder", project_.shown(folder));
  }
  return path;
}

std::string Draft::editable_list() const {
  Strings parts;
  for (const auto& target : scope_.targets) parts.push_back(project_.shown(target));
  for (const auto& folder : scope_.folders)
    parts.push_back(folder == "." ? "the project's source code"
                                  : fmt::format("the source code in {}", project_.shown(folder)));
  for (const auto& glob : scope_.allowed) parts.push_back(project_.shown(glob));
  return join(parts, ", ");
}

// Also checks the path as given, since a link may have a secret file's name, such as .env, when its target does not.
bool Draft::is_hidden(std::string_view given, const std::string& path) const {
  return visibility_->hides(path) || (!scope_.is_target(path) && scope_.hides(project_.from_root(std::string(given))));
}

Result<Content> Draft::bytes(const std::string& path) const {
  const auto changed = change_.find(path);
  if (changed != change_.end()) return changed->second.after;
  // The model is told no absolute path.
  return project_.read(path, *base_).map_error([&](Error error) {
    error.message = replace_all(error.message, (project_.root / path).string(), project_.shown(path));
    return error;
  });
}

Result<> Draft::put(const std::string& path, Content content) {
  FileChange& file = change_.try_emplace(path, FileChange{TRY(bytes(path))}).first->second;
  base_->try_emplace(path, file.before);
  file.after = std::move(content);
  if (file.after == file.before) change_.erase(path);
  return {};
}

}  // namespace regreen
