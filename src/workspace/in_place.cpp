// Commands run in the user's own tree, and the files of a view are swapped in for as long as it is judged.

#include "workspace/swap.h"
#include "workspace/tree.h"

namespace regreen {
namespace {

class InPlace final : public Tree {
 public:
  InPlace(Project project, Journal& journal) : project_(std::move(project)), journal_(journal) {}
  InPlace(const InPlace&) = delete;
  ~InPlace() override { std::ignore = put_back(); }  // what fails here stays in the journal for the next run

  Result<> clear() override {
    TRY(put_back());
    hold_ = TRY(lock(project_.root, Sharing::exclusive));
    append(notices_, TRY(swap_back(project_, journal_, Altered::keep)));  // of a run that died since this one began
    // File times lag the clock by up to a tick.
    cleared_ = fs::file_time_type::clock::now() - std::chrono::milliseconds(20);
    return {};
  }

  // Also journals a file that it need not change, so that it comes back if a command changes it.
  Result<> put(const std::string& path, const Content& content, Mode mode) override {
    return swap_in(project_, journal_, path, content, mode);
  }

  Result<Strings> release() override {
    TRY(put_back());
    return std::exchange(notices_, {});
  }

  fs::path root() const override { return project_.root; }

  Strings written() const override {
    Strings paths = project_.list(".", {}).value_or(Strings());
    std::error_code ignored;
    std::erase_if(paths, [&](const auto& path) { return fs::last_write_time(root() / path, ignored) < cleared_; });
    return paths;
  }

  Result<Descriptor> enter(Command& /*command*/) const override { return Descriptor(); }

 private:
  Result<> put_back() {
    const Descriptor held = std::move(hold_);
    if (held) append(notices_, TRY(swap_back(project_, journal_, Altered::restore)));
    return {};
  }

  Project project_;
  Journal& journal_;
  Descriptor hold_;
  Strings notices_;
  fs::file_time_type cleared_;
};

}  // namespace

std::unique_ptr<Tree> open_in_place(const Project& project, Journal& journal) {
  return std::make_unique<InPlace>(project, journal);
}

}  // namespace regreen
