RSpec.shared_context "with a reader" do
  let(:shelf) { create(:shelf) }
  let(:reader) { create(:reader, name: "Ada", shelf: shelf) }
end
