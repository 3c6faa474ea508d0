require "spec_helper"
require "test_prof/recipes/rspec/let_it_be"

RSpec.describe Reader do
  before_all { create_list(:reader, 3) }

  it("counts them") { expect(Reader.count).to eq(3) }
  it("has no staff") { expect(Reader.where(staff: true).count).to eq(0) }
end
