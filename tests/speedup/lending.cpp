#include "speedup/lending.h"

namespace regreen {
namespace {

const std::string kModels = R"(LETTERS = []

module Courier
  def self.send_for(reader) = File.write("#{ENV.fetch("OUTSIDE")}/sent", "#{reader.name}\n", mode: "a")
end

class Shelf < ActiveRecord::Base
  has_many :readers
end

class Reader < ActiveRecord::Base
  belongs_to :shelf
  attr_accessor :pin
  after_create { LETTERS << name if welcomed? }
  after_create { Courier.send_for(self) if remote }

  def self.idle = where("created_at < ?", Time.utc(2001))
  def self.by_name = order(:name)
  def welcomed? = false
  def promote! = update!(staff: true)
  def card = pin
  def initial = @initial ||= name[0]
  def leave = update!(staff: false)
end
)";

const std::string kHelper = R"(require "active_record"
require "active_support/all"
require "active_support/testing/time_helpers"
require "factory_bot"

File.write("#{ENV["OUTSIDE"]}/boots", "boot\n", mode: "a")
ActiveRecord::Base.establish_connection(ENV["PGPORT"] ? { adapter: "postgresql", database: "lending#{ENV["TEST_ENV_NUMBER"]}" }
                                                      : { adapter: "sqlite3", database: "test.sqlite3" })
ActiveRecord::Migration.verbose = false
ActiveRecord::Schema.define do
  create_table(:shelves, force: true) { |t| t.string :name }
  create_table(:readers, force: true) do |t|
    t.references :shelf
    t.string :name
    t.boolean :staff, default: false
    t.boolean :remote, default: false
    t.timestamps
  end
end
require "models"

FactoryBot.define do
  factory(:shelf) { name { "Maps" } }
  factory(:reader) { shelf; sequence(:name) { |n| "Reader #{n}" } }
end

RSpec.configure do |config|
  config.include FactoryBot::Syntax::Methods
  config.include ActiveSupport::Testing::TimeHelpers
  config.before { ActiveRecord::Base.connection.begin_transaction(joinable: false); LETTERS.clear }
  config.after { ActiveRecord::Base.connection.rollback_transaction; travel_back }
end
)";

Ran run_in(const Lending& project, Strings arguments) {
  append(arguments, {"--json", "--expose", project.outside()});
  return regreen(project, arguments, {{"OUTSIDE", project.outside()}, {"PGPORT", std::nullopt}});
}

}  // namespace

std::string spec_with(const std::string& body) {
  return "require \"spec_helper\"\n\nRSpec.describe Reader do\n" + body + "end\n";
}

std::string routine(int examples) {
  std::string text = "  let(:shelf) { create(:shelf) }\n\n";
  for (int i = 0; i < examples; ++i)
    text += fmt::format("  it(\"reads {}\") {{ expect(shelf.name).to eq(\"Maps\") }}\n", i);
  return text;
}

Lending::Lending(const std::string& body, const std::string& configuration)
    : Sandbox({{"lib/models.rb", kModels},
               {"spec/spec_helper.rb", kHelper + configuration},
               {kSpec, spec_with(body)},
               {".gitignore", "*.sqlite3*\n"}}) {
  must(make_folders(outside()));
  commit();
}

Ran Lending::speed_up(const Strings& more) const {
  Strings arguments = {"speedup"};
  append(arguments, more);
  return run_in(*this, arguments);
}

Ran Lending::verify(const std::vector<std::pair<std::string, std::string>>& replacements) const {
  std::string text = replace_all(read(kSpec), "\n\nRSpec.describe",
                                 "\nrequire \"test_prof/recipes/rspec/let_it_be\"\n\nRSpec.describe");
  for (const auto& [from, to] : replacements) {
    EXPECT_THAT(text, HasSubstr(from));
    text = replace_all(text, from, to);
  }
  write(kSpec, text);
  return run_in(*this, {"verify", "speedup", kSpec});
}

bool Lending::passes() const {
  return must(run({{"rspec"}, {{"OUTSIDE", outside()}, {"PGPORT", std::nullopt}}, root()})).ok();
}

bool Lending::catches(const std::string& code, const std::string& bug) const {
  EXPECT_THAT(kModels, HasSubstr(code));
  write("lib/models.rb", replace_all(kModels, code, bug));
  return !passes();
}

}  // namespace regreen
