require "spec_helper"

RSpec.describe Reader do
  let(:total) { Shelf.count }

  it("counts one shelf") { create(:shelf); expect(total).to eq(1) }
  it("counts two shelves") { create_list(:shelf, 2); expect(total).to eq(2) }
end
