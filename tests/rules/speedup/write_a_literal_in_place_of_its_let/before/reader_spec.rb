require "spec_helper"

RSpec.describe Reader do
  let(:name) { "Ada" }
  let(:staff) { true }
  let(:reader) { create(:reader, name:, staff: staff) }

  it("has a name") { expect(reader.name).to eq(name) }
  it("is on a shelf") { expect(reader.shelf_id).to be_positive }
end
