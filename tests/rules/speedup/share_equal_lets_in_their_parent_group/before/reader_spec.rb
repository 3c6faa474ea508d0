require "spec_helper"

RSpec.describe Reader do
  describe "#name" do
    context "when asked" do
      let(:guest) { create(:reader, name: "Bo") }

      it("is kept") { expect(guest.name).to eq("Bo") }
    end

    context "when measured" do
      let(:guest) { create(:reader, name: "Bo") }

      it("is short") { expect(guest.name.size).to eq(2) }
    end
  end
end
