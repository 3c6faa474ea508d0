require "spec_helper"

RSpec.describe Reader do
  let(:reader) { create(:reader, name: "Ada") }

  before { ENV["LENDING_REGION"] = "north" }

  it("has a name") { expect(reader.name).to eq("Ada") }
  it("is stored") { expect(reader).to be_persisted }
end
