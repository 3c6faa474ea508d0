require "spec_helper"

RSpec.describe Reader do
  before { allow(Courier).to receive(:send_for) }
  let!(:reader) { create(:reader, name: "Ada", remote: true) }

  it("has a name") { expect(reader.name).to eq("Ada") }
  it("is stored") { expect(reader).to be_persisted }
end
