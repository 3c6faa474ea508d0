require "spec_helper"
require "test_prof/recipes/rspec/let_it_be"

load File.expand_path("stored_reader.rb", __dir__)

RSpec.describe Reader do
  let_it_be(:reader) { create(:reader, name: "Ada") }

  it_behaves_like "a stored reader"
end
