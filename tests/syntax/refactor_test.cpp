#include "syntax/refactor.h"

#include "support/sandbox.h"

namespace regreen {
namespace {

TEST(AddImport, GoesAfterTheLastImport) {
  EXPECT_EQ(must(add_import({"a.py", "import os\n\nx = 1\n"}, "import re")), "import os\nimport re\n\nx = 1\n");
  EXPECT_EQ(must(add_import({"a.go", "package a\n\nimport (\n\t\"os\"\n)\n"}, "import \"fmt\"")),
            "package a\n\nimport (\n\t\"os\"\n)\nimport \"fmt\"\n");
}

TEST(AddImport, StaysBelowWhatMustComeFirst) {
  EXPECT_EQ(must(add_import({"a.py", "#!/bin/python\n\"\"\"Doc.\"\"\"\nx = 1\n"}, "import re")),
            "#!/bin/python\n\"\"\"Doc.\"\"\"\nimport re\nx = 1\n");
  EXPECT_EQ(must(add_import({"A.java", "package a;\n/** Doc. */\nclass A {}\n"}, "import b.B;")),
            "package a;\nimport b.B;\n/** Doc. */\nclass A {}\n");
  EXPECT_EQ(must(add_import({"a.h", "#ifndef A\n#define A\nint a;\n#endif\n"}, "#include <map>")),
            "#ifndef A\n#define A\n#include <map>\nint a;\n#endif\n");
}

TEST(AddImport, AddsNothingTwiceAndNothingElse) {
  EXPECT_EQ(must(add_import({"a.rb", "require 'set'\n"}, "require 'set'")), "require 'set'\n");
  EXPECT_THAT(error_of(add_import({"a.py", ""}, "re")).message, HasSubstr("not a whole import"));
}

TEST(RemoveImport, TakesOneNameOrTheWholeStatement) {
  EXPECT_EQ(must(remove_import({"a.py", "from a import b, c as d\n"}, "d")), "from a import b\n");
  EXPECT_EQ(must(remove_import({"a.py", "import os, re\n"}, "os")), "import re\n");
  EXPECT_EQ(must(remove_import({"a.js", "import { a, b } from 'm';\n"}, "a")), "import { b } from 'm';\n");
  EXPECT_EQ(must(remove_import({"a.js", "// Licence\nimport { a, b } from 'm';\nf();\n"}, "m")), "// Licence\nf();\n");
  EXPECT_EQ(must(remove_import({"a.rs", "use a::{b, c};\n"}, "c")), "use a::{b};\n");
  EXPECT_THAT(error_of(remove_import({"a.py", "import os\n"}, "re")).message, HasSubstr("nothing named"));
}

TEST(RenameLocal, LeavesMembersKeywordsAndOtherFunctions) {
  const Source source("a.py", "def f(x):\n    return g(x=x.x, s=f'{x}')\ndef h(x):\n    return x\n");
  EXPECT_EQ(must(rename_local(source, "f", "x", "y")),
            "def f(y):\n    return g(x=y.x, s=f'{y}')\ndef h(x):\n    return x\n");
}

TEST(RenameLocal, SpellsOutAShorthand) {
  EXPECT_EQ(must(rename_local({"a.js", "function f(a) { return { a }; }"}, "f", "a", "b")),
            "function f(b) { return { a: b }; }");
}

TEST(RenameLocal, RefusesANameThatIsTakenOrNotLocal) {
  const Source source("a.py", "def f(x):\n    return x + y\n");
  EXPECT_THAT(error_of(rename_local(source, "f", "x", "y")).message, HasSubstr("already uses"));
  EXPECT_THAT(error_of(rename_local(source, "f", "y", "z")).message, HasSubstr("not a parameter"));
}

TEST(ReplaceFunction, IndentsTheCodeAndTellsMethodsApart) {
  const Source source("a.py", "class A:\n    def f(self):\n        pass\nclass B:\n    def f(self):\n        pass\n");
  EXPECT_THAT(error_of(replace_function(source, "f", "def f(self): pass")).message, HasSubstr("Class.name"));
  EXPECT_EQ(must(replace_function(source, "B.f", "def f(self):\n    return 1\n")),
            "class A:\n    def f(self):\n        pass\nclass B:\n    def f(self):\n        return 1\n");
}

TEST(ReplaceFunction, FindsATestByItsTitleAndDoublesNoKeyword) {
  EXPECT_EQ(must(replace_function({"a.js", "it('a b', () => {});\n"}, "a b", "it('c', () => {});")),
            "it('c', () => {});\n");
  EXPECT_EQ(must(replace_function({"a.js", "export const f = () => 1;\n"}, "f", "export const f = () => 2;")),
            "export const f = () => 2;\n");
}

}  // namespace
}  // namespace regreen
