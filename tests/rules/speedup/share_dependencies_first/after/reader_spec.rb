require "spec_helper"
require "test_prof/recipes/rspec/let_it_be"

RSpec.describe Reader do
  # Where they all sit.
  let_it_be(:shelf) { create(:shelf) }
  let_it_be(:reader) { create(:reader, shelf: shelf, name: "Ada") }

  it("has a name") { expect(reader.name).to eq("Ada") }
  it("is stored") { expect(reader).to be_persisted }
end
