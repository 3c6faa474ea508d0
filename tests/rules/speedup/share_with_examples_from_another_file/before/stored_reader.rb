RSpec.shared_examples "a stored reader" do
  it("has a name") { expect(reader.name).to eq("Ada") }
  it("is stored") { expect(reader).to be_persisted }
end
