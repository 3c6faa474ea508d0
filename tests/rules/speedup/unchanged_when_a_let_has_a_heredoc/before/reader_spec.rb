require "spec_helper"

RSpec.describe Reader do
  # A heredoc's text lies outside its call, so the rules do not move or copy this let.
  let(:shelf) do
    create(:shelf, name: <<~NAME.strip)
      Ada
    NAME
  end

  it("has a name") { expect(shelf.name).to eq("Ada") }
  it("is stored") { expect(shelf).to be_persisted }
end
