require "spec_helper"

RSpec.describe Reader do
  let(:reader) { create(:reader, name: "Ada") }

  before { expect(Courier).not_to receive(:send_for) }

  it("has a name") { expect(reader.name).to eq("Ada") }
  it("is stored") { expect(reader).to be_persisted }
end
