require "spec_helper"

RSpec.describe Reader do
  it("is named") { expect(create(:reader, name: "Ada").name).to eq("Ada") }
  it("may be staff") { expect(create(:reader, staff: true)).to be_staff }
  it("has a shelf of its own") { expect(create_pair(:reader).map(&:shelf_id)).to all(be_positive) }
end
