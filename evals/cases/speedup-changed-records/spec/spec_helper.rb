require "active_record"
require "factory_bot"

ActiveRecord::Base.establish_connection(adapter: "sqlite3", database: "test.sqlite3")
ActiveRecord::Migration.verbose = false
ActiveRecord::Schema.define do
  create_table(:branches, force: true) { |t| t.string :town }
  create_table(:accounts, force: true) do |t|
    t.references :branch
    t.integer :balance
  end
end
require "models"

FactoryBot.define do
  factory(:branch) { town { "Leeds" } }
  factory(:account) do
    branch
    balance { 100 }
  end
end

RSpec.configure do |config|
  config.include FactoryBot::Syntax::Methods
  config.before { ActiveRecord::Base.connection.begin_transaction(joinable: false) }
  config.after { ActiveRecord::Base.connection.rollback_transaction }
end
