require "spec_helper"

RSpec.describe Reader do
  let(:reader) { create(:reader, name: "Ada") }

  around { |example| Time.use_zone("Tokyo") { example.run } }

  it("has a name") { expect(reader.name).to eq("Ada") }
  it("is stored") { expect(reader).to be_persisted }
end
