require "spec_helper"
require "test_prof/recipes/rspec/factory_default"
require "test_prof/recipes/rspec/let_it_be"

RSpec.describe Reader do
  let_it_be(:default_shelf, refind: true) { create(:shelf) }

  before { FactoryBot.set_factory_default(:shelf, default_shelf) }

  # A heredoc's text lies outside its call, so the rules do not move or copy this let.
  let(:reader) do
    create(:reader, name: <<~NAME.strip)
      Ada
    NAME
  end

  it("has a name") { expect(reader.name).to eq("Ada") }
  it("is stored") { expect(reader).to be_persisted }
end
