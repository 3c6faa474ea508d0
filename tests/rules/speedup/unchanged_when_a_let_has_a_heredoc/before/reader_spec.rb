require "spec_helper"

RSpec.describe Reader do
  # A heredoc's text lies outside its call, so the rules do not move or copy this let.
  let(:reader) do
    create(:reader, name: <<~NAME.strip)
      Ada
    NAME
  end

  it("has a name") { expect(reader.name).to eq("Ada") }
  it("is stored") { expect(reader).to be_persisted }
end
