require "spec_helper"

load File.expand_path("contexts.rb", __dir__)

RSpec.describe Reader do
  include_context "with a reader"

  it("has a name") { expect(reader.name).to eq("Ada") }
  it("has a shelf") { expect(reader.shelf_id).to eq(shelf.id) }
end
