require "active_record"
require "factory_bot"

ActiveRecord::Base.establish_connection(adapter: "sqlite3", database: "test.sqlite3")
ActiveRecord::Migration.verbose = false
ActiveRecord::Schema.define do
  create_table(:authors, force: true) { |t| t.string :name }
  create_table(:books, force: true) do |t|
    t.references :author
    t.string :title
    t.integer :pages
  end
end
require "models"

FactoryBot.define do
  factory(:author) { name { "Mara Lind" } }
  factory(:book) do
    author
    title { "Low Tide" }
    pages { 320 }
  end
end

RSpec.configure do |config|
  config.include FactoryBot::Syntax::Methods
  config.before { ActiveRecord::Base.connection.begin_transaction(joinable: false) }
  config.after { ActiveRecord::Base.connection.rollback_transaction }
end
