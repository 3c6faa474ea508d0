#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <source_location>
#include <stdexcept>
#include <string>

#include "base/process.h"
#include "base/scratch.h"

namespace regreen {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

// The value, or else the end of the test.
template <class T>
T must(Result<T> result, std::source_location at = std::source_location::current()) {
  if (!result) throw std::runtime_error(fmt::format("{}:{}: {}", at.file_name(), at.line(), result.error().message));
  return take_value(result);
}

// The error, or else the end of the test.
template <class T>
Error error_of(const Result<T>& result, std::source_location at = std::source_location::current()) {
  if (result) throw std::runtime_error(fmt::format("{}:{}: no error", at.file_name(), at.line()));
  return result.error();
}

using FileTexts = std::map<std::string, std::string>;

// The root of regreen's own sources.
fs::path source_folder();

// A folder of real files that lasts for one test.
class Sandbox {
 public:
  explicit Sandbox(const FileTexts& files = {});

  // What lies beside the root belongs to the test too.
  const fs::path& root() const { return root_; }

  void write(const std::string& path, std::string_view text) const;
  std::string read(const std::string& path) const;
  bool has(const std::string& path) const { return is_file(root_ / path); }

  // Runs a command that must succeed, and gives its stdout.
  std::string shell(const std::string& command) const;

  // Commits every file, making the repository first if need be.
  void commit() const;

  // Lets the root resolve the Node packages that scripts/setup installs for the tests.
  void link_node_modules() const;

 private:
  Scratch scratch_;
  fs::path root_;
};

}  // namespace regreen
