require "spec_helper"
require "test_prof/recipes/rspec/let_it_be"

RSpec.describe Reader do
  let_it_be(:reader, reload: true) { create(:reader, name: "Ada") }

  it("has a name") { expect(reader.name).to eq("Ada") }
  it("is promoted") { reader.promote!; expect(reader).to be_staff }
end
