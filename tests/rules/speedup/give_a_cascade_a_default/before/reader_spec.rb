require "spec_helper"

RSpec.describe Reader do
  it("is named") { expect(create(:reader, name: "Ada").name).to eq("Ada") }
  it("may be staff") { expect(create(:reader, staff: true)).to be_staff }
  it("is promoted") { expect(create(:reader).promote!).to be(true) }
  it("leaves") { expect(create(:reader).leave).to be(true) }
end
