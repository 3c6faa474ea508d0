require "spec_helper"

RSpec.describe Reader do
  let(:ada) { build_stubbed(:reader, name: "Ada") }
  let(:others) { create_pair(:reader) }

  it("has an initial") { expect(ada.initial).to eq("A") }
  it("is listed") { expect(others).to match_array(Reader.by_name) }
end
