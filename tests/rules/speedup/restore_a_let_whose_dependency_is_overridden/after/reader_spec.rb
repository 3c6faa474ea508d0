require "spec_helper"
require "test_prof/recipes/rspec/let_it_be"

RSpec.describe Reader do
  let_it_be(:shelf) { create(:shelf) }

  let_it_be(:reader) { create(:reader, shelf: shelf) }

  it("is there") { expect(reader).to be_persisted }
  it("has a name") { expect(reader.name).to be_present }

  context "on another shelf" do
    let!(:reader) { create(:reader, shelf: shelf) }
    let(:shelf) { create(:shelf, name: "Poems") }

    it("has one") { expect(reader.shelf).to be_present }
  end
end
