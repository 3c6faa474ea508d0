#include "report/html.h"

#include <fmt/core.h>

#include "base/assets.h"
#include "base/printable.h"
#include "base/secrets.h"
#include "report/json_report.h"

namespace regreen {

std::string html_page(std::string_view name, const Json& data) {
  // page.js and NAME.js are joined into one script, so NAME.js loses its import line.
  const std::string_view own = asset(fmt::format("report/{}.js", name));
  const std::string_view after_import = own.substr(own.find('\n', own.find("\nimport ") + 1));
  return fill(asset("report/page.html"), {{"style", std::string(asset("report/page.css"))},
                                          // Without a "<", nothing in the data can end its element.
                                          {"data", replace_all(to_text(redact_json(data)), "<", R"(\u003c)")},
                                          {"script", fmt::format("{}{}", asset("report/page.js"), after_import)}});
}

std::string html_of(const Summary& summary) {
  Json data = json_of(summary);
  for (std::size_t i = 0; i < summary.tasks.size(); ++i) {
    data["tasks"][i]["verdicts"] = summary.tasks[i].attempts;
    data["tasks"][i]["diff"] = redact(summary.tasks[i].result.diff);
  }
  return html_page("run", data);
}

}  // namespace regreen
