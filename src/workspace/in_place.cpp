// Commands run in the user's own tree, and the files of a FileOverlay are swapped in while they are judged.

#include "workspace/swap.h"
#include "workspace/tree.h"

namespace regreen {
namespace {

class InPlace final : public Tree {
 public:
  InPlace(Project project, Journal& journal) : project_(std::move(project)), journal_(journal) {}
  InPlace(const InPlace&) = delete;
  ~InPlace() override { std::ignore = restore_originals(); }  // on failure, the next run restores from the journal

  Result<> clear() override {
    TRY(restore_originals());
    root_lock_ = TRY(lock(project_.root, Sharing::exclusive));
    append(notices_, TRY(swap_back(project_, journal_, OnConflict::keep)));  // in case another run has crashed
    // File times lag the clock by up to a tick.
    cleared_at_ = fs::file_time_type::clock::now() - std::chrono::milliseconds(20);
    return {};
  }

  // Journals the file even if its content is the same, so that the file is restored if a command changes it.
  Result<> put(const std::string& path, const Content& content, Mode mode) override {
    return swap_in(project_, journal_, path, content, mode);
  }

  Result<Strings> release() override {
    TRY(restore_originals());
    return std::exchange(notices_, {});
  }

  fs::path root() const override { return project_.root; }

  Strings written() const override {
    Strings paths = project_.list(".", {}).value_or(Strings());
    std::error_code ignored;
    std::erase_if(paths, [&](const auto& path) { return fs::last_write_time(root() / path, ignored) < cleared_at_; });
    return paths;
  }

  Result<Descriptor> enter(Command& /*command*/) const override { return Descriptor(); }

 private:
  Result<> restore_originals() {
    const Descriptor held = std::move(root_lock_);
    if (held) append(notices_, TRY(swap_back(project_, journal_, OnConflict::restore)));
    return {};
  }

  Project project_;
  Journal& journal_;
  Descriptor root_lock_;
  Strings notices_;
  fs::file_time_type cleared_at_;
};

}  // namespace

std::unique_ptr<Tree> open_in_place(const Project& project, Journal& journal) {
  return std::make_unique<InPlace>(project, journal);
}

}  // namespace regreen
