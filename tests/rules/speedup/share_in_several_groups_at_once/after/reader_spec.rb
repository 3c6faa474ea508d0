require "spec_helper"
require "test_prof/recipes/rspec/let_it_be"

RSpec.describe Reader do
  # Where they all sit.
  let_it_be(:shelf) { create(:shelf) }
  let_it_be(:reader, reload: true) { create(:reader, shelf: shelf, name: "Ada") }

  it("has a name") { expect(reader.name).to eq("Ada") }
  it("is promoted") { reader.promote!; expect(reader).to be_staff }

  context "on a full shelf" do
    before_all { create_list(:reader, 3, shelf: shelf) }

    it("counts") { expect(Reader.where(shelf: shelf, name: "Nobody").count).to eq(0) }
    it("names it") { expect(shelf.name).to eq("Maps") }
  end

  describe "#initial" do
    let_it_be(:guest, refind: true) { create(:reader, name: "Bo") }

    context "when asked" do
      it("is kept") { expect(guest.initial).to eq("B") }
    end

    context "when renamed" do
      it("follows") { guest.name = "Cy"; expect(guest.initial).to eq("C") }
    end
  end
end
