require "spec_helper"
require "test_prof/recipes/rspec/let_it_be"

RSpec.describe Reader do
  let_it_be(:shelf) { create(:shelf) }
  let(:reader) { create(:reader, name: "Ada", shelf: shelf) }

  it("has a name") { expect(reader.name).to eq("Ada") }
  it("is stored") { expect(reader).to be_persisted }
end
