require "spec_helper"
require "test_prof/recipes/rspec/let_it_be"

RSpec.describe Reader do
  let_it_be(:reader) { create(:reader) }

  it("is stored") { expect(reader).to be_persisted }
  it("is valid") { expect(reader).to be_valid }
  it("is no staff") { expect(reader).not_to be_staff }

  context "with its own reader" do
    let(:reader) { create(:reader) }

    # The creation is the act.
    it "sends no letter" do
      expect { reader }.not_to(change { LETTERS.size })
    end
  end
end
