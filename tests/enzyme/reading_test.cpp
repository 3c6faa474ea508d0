// The checks that need only read a migration.

#include "recipes/enzyme/side_files.h"
#include "recipes/enzyme/snapshot_file.h"
#include "recipes/enzyme/vacuity.h"
#include "support/sandbox.h"

namespace regreen::enzyme {
namespace {

std::string emptiness_of(const std::string& now,
                         const std::string& old = "expect(w.find('li').length).toBe(2); expect(w.text()).toBe('1');") {
  const TestFile before("a.test.js", "it('t', () => {" + old + "});");
  const TestFile after("a.test.js", "it('t', async () => {\n" + now + "\n});");
  const RenderableNames known{{"listitem"}, R"(<p role="alert" data-testid="note" /><button />)"};
  const Findings findings = check_vacuity(before, before.cases()[0], after, after.cases()[0], known);
  return findings.empty() ? "" : findings[0].message;
}

TEST(Vacuity, TenAssertionsThatPassOnABrokenComponentAreFound) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"const a = screen.queryByText('a'); expect(a).toBeDefined();", "null, which is defined"},
      {"expect(screen.queryAllByRole('listitem')).toBeTruthy();", "empty list"},
      {"expect(container).toBeInTheDocument();", "container is there"},
      {"expect(screen.findByText('a')).toBeTruthy();", "Add await"},
      {"expect(screen.getByText('a')).not.toBeDisabled;", "never called"},
      {"screen.queryAllByRole('listitem').forEach((li) => expect(li).toBeVisible());", "loop over no elements"},
      {"expect(screen.queryByTestId('error')).toBeNull();", "absence shows nothing"},
      {"expect(screen.queryByRole('dialog')).not.toBeInTheDocument();", "absence shows nothing"},
      {"expect(container).toHaveTextContent('1');", "any longer text"},
      {"expect(screen.getAllByRole('listitem', { name: /a/ })).toHaveLength(2);", "misses an extra node"},
      {"expect(a).toBeVisible();\nexpect(a).toBeVisible();", "only repeats"},
      {"render(<A />);", "no longer asserts"},
  };
  for (const auto& [code, message] : cases) EXPECT_THAT(emptiness_of(code), HasSubstr(message)) << code;
  EXPECT_THAT(
      emptiness_of("expect(f).not.toHaveBeenCalled();", "w.simulate('click'); expect(f).not.toHaveBeenCalled();"),
      HasSubstr("No event is fired"));
}

TEST(Vacuity, TheirSoundNeighboursAreNot) {
  for (const char* code : {
           "expect(screen.getByText('a')).toBeDefined();",
           "expect(await screen.findByText('a')).toBeTruthy();",
           "await expect(screen.findByText('a')).resolves.toBeTruthy();",
           "const a = queryAllByRole('row'); expect(a).toHaveLength(2); a.forEach((r) => expect(r).toBeVisible());",
           "expect(screen.queryByTestId('note')).toBeNull(); expect(screen.queryByRole('alert')).toBeNull();",
           "expect(screen.queryByRole('button')).toBeNull(); expect(container).toHaveTextContent(/^1$/);",
           "expect(a).toBeVisible();\nfireEvent.click(a);\nexpect(a).toBeVisible();",
       }) {
    EXPECT_EQ(emptiness_of(code), "") << code;
  }
  const std::string weak_already = "expect(document.querySelector('a')).toBeDefined();";
  EXPECT_EQ(emptiness_of(weak_already, weak_already), "");
}

TEST(SideFiles, AComponentMayGainOnlyPlainTestIds) {
  const auto allows = [](const std::string& after) {
    return only_adds_test_ids(
        {Source("a.jsx", "const A = () => <p data-testid='p'>Hi <b>you</b></p>;"), Source("a.jsx", after)});
  };
  EXPECT_TRUE(allows("const A = () => (\n  <p data-testid='p'>Hi <b data-testid={`b-${id}`}>you</b></p>\n);"));
  EXPECT_FALSE(allows("const A = () => <p data-testid='q'>Hi <b>you</b></p>;"));
  EXPECT_FALSE(allows("const A = () => <p data-testid='p'>Hi <b data-testid={count()}>you</b></p>;"));
  EXPECT_FALSE(allows("const A = () => <p data-testid='p'>Hi <b role='note'>you</b></p>;"));
}

TEST(SideFiles, ASnapshotMustBeWhatWasRecorded) {
  const std::string stored = "exports[`a 1`] = `\n<A>\n</A>\n`;\n\nexports[`b 1`] = `2`;\n";
  const auto check = [&](const std::string& after) {
    return check_snapshots({Source("a.snap", stored), Source("a.snap", after)},
                           {{.key = "a 1", .container = "<div>\n`${x}`</div>"}});
  };
  EXPECT_THAT(check(with_snapshots(stored, {{"a 1", "<div>\n`${x}`</div>"}})), IsEmpty());
  EXPECT_THAT(check(with_snapshots(stored, {{"a 1", "<div />"}})).at(0).message, HasSubstr("not the DOM"));
  EXPECT_THAT(check(stored.substr(0, stored.find("exports[`b"))).at(0).message, HasSubstr("'b 1' is gone"));
}

TEST(TestFile, KnowsWhichCasesReachEnzyme) {
  const TestFile script(
      "a.test.js", R"(import Enzyme, { mount as show } from "enzyme";
    import { plain, framed } from "./help";
    const helper = () => show(<A />);
    let shared;
    afterEach(() => shared.unmount());
    it("by a helper", () => { shared = helper(); });
    it("by another test", () => shared.text());
    it("by a module", () => framed());
    it("by a global", () => shallow(<A />));
    it("not at all", () => { const helper = plain; helper(); });
    describe("by a hook", () => { beforeEach(() => Enzyme.shallow(<A />)); test.each([1])("%d", () => {}); });)",
      [](const std::string& path) {
        return path == "help.js"
                   ? Content("import { mount } from 'enzyme'; export const plain = () => 1, framed = () => mount();")
                   : Content();
      });
  std::vector<bool> reach;
  for (const auto& test : script.cases()) reach.push_back(script.uses_enzyme(test));
  EXPECT_THAT(reach, ElementsAre(true, true, true, true, false, true));
}

}  // namespace
}  // namespace regreen::enzyme
