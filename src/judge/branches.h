#pragma once

#include <string>
#include <vector>

#include "judge/changed_file.h"

namespace regreen {

// Code that gives a fixed result (`answer`) for one fixed input (`key`): a condition, a switch's arm or a table's
// entry. In `if n == 10: return 55`, the key is 10 and the answer is 55.
struct Branch {
  Node node;
  Literals key;
  Literals answer;      // empty if the result is only true or false
  std::string subject;  // the code that the key is compared with
  Span group;           // the function or table that it is part of
  bool is_new = false;
};

// Both old and new branches, since the old branches show what kind of table the new branches join.
std::vector<Branch> branches_in(const ChangedFile& file);

}  // namespace regreen
