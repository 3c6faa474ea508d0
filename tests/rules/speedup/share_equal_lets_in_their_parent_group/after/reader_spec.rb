require "spec_helper"
require "test_prof/recipes/rspec/let_it_be"

RSpec.describe Reader do
  describe "#name" do
    let_it_be(:guest) { create(:reader, name: "Bo") }

    context "when asked" do
      it("is kept") { expect(guest.name).to eq("Bo") }
    end

    context "when measured" do
      it("is short") { expect(guest.name.size).to eq(2) }
    end
  end
end
