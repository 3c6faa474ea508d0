require "spec_helper"
require "test_prof/recipes/rspec/let_it_be"
require "test_prof/recipes/rspec/factory_default"

RSpec.describe Reader do
  let_it_be(:default_shelf, refind: true) { create(:shelf) }

  before { FactoryBot.set_factory_default(:shelf, default_shelf) }

  it("is named") { expect(create(:reader, name: "Ada").name).to eq("Ada") }
  it("may be staff") { expect(create(:reader, staff: true)).to be_staff }
  it("is promoted") { expect(create(:reader).promote!).to be(true) }
  it("leaves") { expect(create(:reader).leave).to be(true) }
end
