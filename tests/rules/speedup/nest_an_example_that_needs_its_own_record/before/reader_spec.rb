require "spec_helper"

RSpec.describe Reader do
  let(:reader) { create(:reader) }

  it("is stored") { expect(reader).to be_persisted }
  it("is valid") { expect(reader).to be_valid }
  it("is no staff") { expect(reader).not_to be_staff }

  # The creation is the act.
  it "sends no letter" do
    expect { reader }.not_to(change { LETTERS.size })
  end
end
