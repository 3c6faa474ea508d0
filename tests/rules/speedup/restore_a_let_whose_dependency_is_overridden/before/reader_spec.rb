require "spec_helper"

RSpec.describe Reader do
  let(:shelf) { create(:shelf) }

  let!(:reader) { create(:reader, shelf: shelf) }

  it("is there") { expect(reader).to be_persisted }
  it("has a name") { expect(reader.name).to be_present }

  context "on another shelf" do
    let(:shelf) { create(:shelf, name: "Poems") }

    it("has one") { expect(reader.shelf).to be_present }
  end
end
