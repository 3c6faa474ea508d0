require "spec_helper"

RSpec.describe Reader do
  subject(:reader) { create(:reader, shelf: shelf) }

  let(:shelf) { create(:shelf) }

  it { is_expected.to be_persisted }
  it("is no staff") { expect(reader).not_to be_staff }

  context "with no name for it" do
    subject { create(:reader, name: "Bo") }

    it { is_expected.to be_valid }
    it { is_expected.not_to be_remote }
  end
end
