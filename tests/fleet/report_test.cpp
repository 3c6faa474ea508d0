#include "fleet/notes.h"

namespace regreen {
namespace {

const std::string kMarkup = "</script><img src=x onerror=document.title='ran'> @someone fixes #12 [a](http://b)";

class Report : public ::testing::Test {
 protected:
  void SetUp() override {
    const Loopback server([](const Received& request) {
      return note_in(request) == 1 ? streamed("Action: give_up " + kMarkup) : migrated(request);
    });
    project_.migrate(served_by(server));
    ASSERT_EQ(regreen(project_, {"report", "--html", "../page.html", "--markdown", "../page.md"}).status, 0);
  }

  Notes project_{3};
};

TEST_F(Report, ThePageFiltersAndShowsTextAsText) {
  EXPECT_THAT(rendered_page(project_, "status=rejected"), AllOf(HasSubstr("1 of 3 tasks"), HasSubstr("&lt;img src=x"),
                                                                Not(HasSubstr("<img")), Not(HasSubstr("notes/0.txt"))));
  EXPECT_THAT(rendered_page(project_, "file=2.txt"),
              AllOf(HasSubstr("<span class=\"added\">+the new way"), HasSubstr("1 request, 2,000 tokens")));
}

TEST_F(Report, TheMarkdownMentionsNoOneAndClosesNothing) {
  const std::string text = project_.read("../page.md");
  EXPECT_THAT(text, AllOf(HasSubstr("2 accepted, 1 rejected"), HasSubstr("someone")));
  for (const char* live : {"@someone", "#12", "><img", " [a]", "http://"}) EXPECT_THAT(text, Not(HasSubstr(live)));
}

}  // namespace
}  // namespace regreen
