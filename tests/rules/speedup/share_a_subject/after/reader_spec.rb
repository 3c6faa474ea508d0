require "spec_helper"
require "test_prof/recipes/rspec/let_it_be"

RSpec.describe Reader do
  subject { reader }

  let_it_be(:shelf) { create(:shelf) }
  let_it_be(:reader) { create(:reader, shelf: shelf) }

  it { is_expected.to be_persisted }
  it("is no staff") { expect(reader).not_to be_staff }

  context "with no name for it" do
    let_it_be(:subject) { create(:reader, name: "Bo") }

    it { is_expected.to be_valid }
    it { is_expected.not_to be_remote }
  end
end
