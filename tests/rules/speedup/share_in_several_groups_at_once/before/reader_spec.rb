require "spec_helper"

RSpec.describe Reader do
  let(:reader) { create(:reader, shelf: shelf, name: name) }
  # Where they all sit.
  let(:shelf) { create(:shelf) }
  let(:name) { "Ada" }

  it("has a name") { expect(reader.name).to eq("Ada") }
  it("is promoted") { reader.promote!; expect(reader).to be_staff }

  context "on a full shelf" do
    before(:each) { create_list(:reader, 3, shelf: shelf) }

    it("counts") { expect(Reader.where(shelf: shelf, name: "Nobody").count).to eq(0) }
    it("names it") { expect(shelf.name).to eq("Maps") }
  end

  describe "#initial" do
    context "when asked" do
      let(:guest) { create(:reader, name: "Bo") }

      it("is kept") { expect(guest.initial).to eq("B") }
    end

    context "when renamed" do
      let(:guest) { create(:reader, name: "Bo") }

      it("follows") { guest.name = "Cy"; expect(guest.initial).to eq("C") }
    end
  end
end
