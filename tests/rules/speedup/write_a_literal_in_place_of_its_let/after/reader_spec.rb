require "spec_helper"
require "test_prof/recipes/rspec/let_it_be"

RSpec.describe Reader do
  let(:name) { "Ada" }
  let_it_be(:reader) { create(:reader, name: "Ada", staff: true) }

  it("has a name") { expect(reader.name).to eq(name) }
  it("is on a shelf") { expect(reader.shelf_id).to be_positive }
end
