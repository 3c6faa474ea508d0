require "spec_helper"
require "test_prof/recipes/rspec/let_it_be"

load File.expand_path("contexts.rb", __dir__)

RSpec.describe Reader do
  include_context "with a reader"

  let_it_be(:shelf) { create(:shelf) }
  let_it_be(:reader) { create(:reader, name: "Ada", shelf: shelf) }

  it("has a name") { expect(reader.name).to eq("Ada") }
  it("has a shelf") { expect(reader.shelf_id).to eq(shelf.id) }
end
