require "spec_helper"

RSpec.describe Reader do
  let(:reader) { create(:reader, name: "Ada") }

  it("has an initial") { expect(reader.initial).to eq("A") }
  it("can be renamed") { reader.name = "Cy"; expect(reader.initial).to eq("C") }
end
