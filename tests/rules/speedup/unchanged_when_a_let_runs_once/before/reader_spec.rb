require "spec_helper"

RSpec.describe Reader do
  # Only one example runs this let, so sharing would save nothing.
  let(:reader) { create(:reader, name: "Ada") }

  it("has a name") { expect(reader.name).to eq("Ada") }
end
