require "active_record"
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
