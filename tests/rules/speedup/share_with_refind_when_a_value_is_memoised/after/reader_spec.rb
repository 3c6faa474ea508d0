require "spec_helper"
require "test_prof/recipes/rspec/let_it_be"

RSpec.describe Reader do
  let_it_be(:reader, refind: true) { create(:reader, name: "Ada") }

  it("has an initial") { expect(reader.initial).to eq("A") }
  it("can be renamed") { reader.name = "Cy"; expect(reader.initial).to eq("C") }
end
