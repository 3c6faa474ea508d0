require "active_record"
require "factory_bot"

ActiveRecord::Base.establish_connection(adapter: "sqlite3", database: "test.sqlite3")
ActiveRecord::Migration.verbose = false
ActiveRecord::Schema.define do
  create_table(:venues, force: true) { |t| t.string :name }
  create_table(:tickets, force: true) do |t|
    t.references :venue
    t.integer :price
    t.boolean :used, default: false
  end
end
require "models"

FactoryBot.define do
  factory(:venue) { name { "Corn Hall" } }
  factory(:ticket) { venue }
end

RSpec.configure do |config|
  config.include FactoryBot::Syntax::Methods
  config.before { ActiveRecord::Base.connection.begin_transaction(joinable: false) }
  config.after { ActiveRecord::Base.connection.rollback_transaction }
end
