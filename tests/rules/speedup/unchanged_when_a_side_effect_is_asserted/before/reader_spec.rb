require "spec_helper"

RSpec.describe Reader do
  let!(:reader) { create(:reader) }

  it("sends no letter") { expect(LETTERS).to be_empty }
  it("sends nothing to the reader") { expect(LETTERS).not_to include(reader.name) }
end
