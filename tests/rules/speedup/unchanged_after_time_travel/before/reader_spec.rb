require "spec_helper"

RSpec.describe Reader do
  let(:reader) { create(:reader, name: "Ada") }

  before { travel_to Time.utc(2010) }

  it("has a name") { expect(reader.name).to eq("Ada") }
  it("is stored") { expect(reader).to be_persisted }
end
