// Which of an old case's kills its successor has to keep.

#include "enzyme/shop.h"

namespace regreen {
namespace {

using ::testing::StartsWith;
using ::testing::UnorderedElementsAre;

const std::string kWidgetTest = "src/Widget.test.jsx";

struct Rewrite {
  std::string title, with_enzyme, with_testing_library;
};

// Judges a file in which each case is rewritten as given.
Json verdict_on(const std::string& component, const std::vector<Rewrite>& rewrites, FileTexts files = {},
                const FileTexts& edited = {}) {
  const std::string head = "import React from 'react';\nimport Widget from './Widget';\n";
  std::string old = head + "import { mount, shallow } from 'enzyme';\n";
  std::string now =
      head +
      "import { fireEvent, render, screen } from '@testing-library/react';\nimport '@testing-library/jest-dom';\n";
  for (const auto& [title, with_enzyme, with_testing_library] : rewrites) {
    old += fmt::format("it('{}', () => {{\n  {}\n}});\n", title, with_enzyme);
    now += fmt::format("it('{}', () => {{\n  {}\n}});\n", title, with_testing_library);
  }
  files.insert({{"src/Widget.jsx", "import React from 'react';\n" + component}, {kWidgetTest, old}});
  const Shop shop(files);
  shop.write(kWidgetTest, now);
  for (const auto& [path, text] : edited) shop.write(path, text);
  return shop.verify(kWidgetTest).task();
}

std::string details_in(const Json& task) {
  std::string details;
  for (const auto& reason : task.at("reasons")) details += reason.value("detail", "") + "\n";
  return details;
}

TEST(Strength, ASelectorIsKeptUnlessItOnlyFindsANode) {
  const std::string component = R"(
const names = (flags) => Object.keys(flags).filter((name) => flags[name]).join(' ');
const Group = ({ children }) => <div>{children}</div>;
export default function Widget({ ok, tone }) {
  const [hidden, setHidden] = React.useState(true);
  return (
    <Group name="secret">
      <input name="secret" className="field" data-test="field" type={hidden ? 'password' : 'text'} />
      <button aria-label={hidden ? 'Show' : 'Hide'} onClick={() => setHidden(!hidden)} />
      <h1 className={ok ? 'good' : 'bad'}>One</h1>
      <h2 className={names({ fine: ok })}>Two</h2>
      <h3 className={`tone-${tone}`}>Three</h3>
    </Group>
  );
}
)";
  const auto heading = [](const std::string& title, const std::string& selector, int level) {
    return Rewrite{title,
                   fmt::format("expect(mount(<Widget ok tone='warm' />).find('{}').text()).toMatch(/./);", selector),
                   fmt::format("render(<Widget ok tone='warm' />);\n"
                               "expect(screen.getByRole('heading', {{ level: {} }})).toHaveTextContent(/./);",
                               level)};
  };
  const std::string clicks = "mount(<Widget />).find('button[aria-label=\"Show\"]').simulate('click');";
  const std::string has_type =
      "const { container } = render(<Widget />);\n"
      "expect(container.querySelector('input')).toHaveAttribute('type', 'password');";
  const Json task = verdict_on(
      component,
      {{"label dropped", clicks, "render(<Widget />); fireEvent.click(screen.getByRole('button'));"},
       {"label kept", clicks, "render(<Widget />); fireEvent.click(screen.getByRole('button', { name: 'Show' }));"},
       heading("ternary", ".good", 1),
       heading("flag", ".fine", 2),
       heading("template", ".tone-warm", 3),
       {"fixed", "expect(mount(<Widget />).find('.field').prop('type')).toBe('password');", has_type},
       {"for tests", "expect(mount(<Widget />).find('[data-test=\"field\"]').prop('type')).toBe('password');",
        has_type},
       {"component and element", "expect(mount(<Widget />).find('[name=\"secret\"]')).toHaveLength(2);",
        "expect(render(<Widget />).container.querySelectorAll('[name=\"secret\"]')).toHaveLength(1);"}});
  EXPECT_THAT(reasons_of(task),
              UnorderedElementsAre(StartsWith("parity: 'label dropped'"), StartsWith("parity: 'ternary'"),
                                   StartsWith("parity: 'flag'"), StartsWith("parity: 'template'")))
      << details_in(task);
  EXPECT_THAT(details_in(task), AllOf(HasSubstr("aria-label: 'Show0' in place of 'Show'"),
                                      HasSubstr("without the class fine: '' in place of 'fine'")));
}

TEST(Strength, MutantsAreAimedAtWhatTheRewriteDropped) {
  // More attributes than a case gets mutants for, of which the rewrite drops the last.
  std::string attributes, selector;
  for (int number = 10; number < 40; ++number) {
    attributes += fmt::format(" data-a{0}=\"v{0}\"", number);
    selector += fmt::format("[data-a{0}=\"v{0}\"]", number);
  }
  const Json task =
      verdict_on(fmt::format("export default () => <p{}>Hi</p>;\n", attributes),
                 {{"finds", fmt::format("expect(shallow(<Widget />).find('{}').text()).toBe('Hi');", selector),
                   fmt::format("expect(render(<Widget />).container.querySelector('{}').textContent).toBe('Hi');",
                               selector.substr(0, selector.rfind('[')))}});
  EXPECT_THAT(reasons_of(task), ElementsAre(HasSubstr("no longer kills 1 mutant")));
  EXPECT_THAT(details_in(task), HasSubstr("data-a39: 'v390' in place of 'v39'"));
}

TEST(Strength, ASnapshotPinsEachPropThatItShows) {
  const std::string component = R"(
const Atlas = ({ options }) => <b>{options.title}</b>;
export default ({ options, onMove }) => <Atlas options={options} onMove={onMove} />;
)";
  const auto entry = [](const std::string& title, const std::string& text) {
    return fmt::format("\nexports[`{} 1`] = `\n{}\n`;\n", title, text);
  };
  const std::string header = "// Jest Snapshot v1, https://goo.gl/fbAQLP\n", options = "  options={\n    {\n";
  const std::string title = "      \"title\": \"Oslo\",\n", end = "    }\n  }\n/>";
  const std::string old =
      header + entry("handler", "<Atlas\n  onMove={[Function]}\n" + options + title + end) +
      entry("nested", "<Atlas\n" + options + title + "      \"view\": {\n        \"zoom\": 12,\n      },\n" + end) +
      entry("visible", "<Atlas\n" + options + title + end);
  const std::string dom = "<div>\n  <b>\n    Oslo\n  </b>\n</div>";
  const auto rewrite = [](const std::string& name, const std::string& props) {
    return Rewrite{name, fmt::format("expect(shallow(<Widget {} />)).toMatchSnapshot();", props),
                   fmt::format("expect(render(<Widget {} />).container).toMatchSnapshot();", props)};
  };
  const std::string path = "src/__snapshots__/Widget.test.jsx.snap";
  const Json task = verdict_on(component,
                               {rewrite("handler", "options={{ title: 'Oslo' }} onMove={() => {}}"),
                                rewrite("nested", "options={{ title: 'Oslo', view: { zoom: 12 } }}"),
                                rewrite("visible", "options={{ title: 'Oslo' }}")},
                               {{path, old}},
                               {{path, header + entry("handler", dom) + entry("nested", dom) + entry("visible", dom)}});
  EXPECT_THAT(reasons_of(task), ElementsAre(StartsWith("parity: 'handler' no longer kills 1 "),
                                            StartsWith("parity: 'nested' no longer kills 1 ")))
      << details_in(task);
  EXPECT_THAT(details_in(task), AllOf(HasSubstr("onMove: undefined in place of [Function"),
                                      HasSubstr("options.view.zoom: 13 in place of 12")));
}

TEST(Strength, WhatTheDomAlwaysDefinesIsNoAssertion) {
  const std::string old = "expect(shallow(<Widget />).find('label').prop('htmlFor')).toBeDefined();";
  const std::string label = "const label = render(<Widget />).container.querySelector('label');\n";
  const Json task =
      verdict_on("export default () => <label htmlFor='a'>Name</label>;\n",
                 {{"defined", old, label + "expect(label.getAttribute('for')).toBeDefined();"},
                  {"variable", old, label + "const id = label.getAttribute('for'); expect(id).not.toBeUndefined();"},
                  {"query", old, label + "expect(label.querySelector('[for]')).not.toBe(undefined);"},
                  {"present", old, label + "expect(label).toBeInTheDocument();"},
                  {"sound", old, label + "expect(label).toHaveAttribute('for');"},
                  {"inherited", "expect(shallow(<Widget />).find('label').text()).toBeDefined();",
                   label + "expect(label.textContent).toBeDefined();"}});
  EXPECT_THAT(
      reasons_of(task),
      ElementsAre(HasSubstr("`getAttribute` is never undefined"), HasSubstr("`getAttribute` is never undefined"),
                  HasSubstr("gives null, which is defined"), StartsWith("parity: 'present'")));
}

TEST(Strength, KillsByFindingNoNodeDoNotLetAnAssertionGo) {
  const Json task = verdict_on(
      "export const limit = 3;\nexport default () => <button>Go</button>;\n",
      {{"clicks", "mount(<Widget />).find('button').simulate('click'); expect(require('./Widget').limit).toBe(3);",
        "render(<Widget />); fireEvent.click(screen.getByRole('button'));"}});
  EXPECT_GT(task["figures"]["faults_caught"], 0);
  EXPECT_THAT(reasons_of(task), ElementsAre(HasSubstr("fewer assertions")));
}

TEST(Strength, ACaseWhoseHookBecameAFunctionNeedsNoMutants) {
  const std::string path = "src/Cart.test.jsx";
  const std::string head =
      "import React from 'react';\nimport { mount } from 'enzyme';\nimport Cart from './Cart';\nlet cart;\n";
  const std::string mounts = "{\n  cart = mount(<Cart items={['Tea']} />);\n}";
  const auto lists = [](const std::string& first) {
    return "it('lists', () => {\n  " + first + "expect(cart.find('li').text()).toBe('Tea');\n});\n";
  };
  const Shop shop(FileTexts{{path, head + "beforeEach(() => " + mounts + ");\n" + lists("")}});
  shop.write(path, head + "function setUp() " + mounts + "\n" + lists("setUp();\n  "));
  EXPECT_EQ(shop.verify(path).task()["figures"]["faults_planted"], 0);

  shop.write(path, head + "function setUp() " + replace_all(mounts, ";", ";\n  cart.update();") + "\n" +
                       lists("setUp();\n  "));
  EXPECT_GT(shop.verify(path).task()["figures"]["faults_planted"], 0);
}

}  // namespace
}  // namespace regreen
