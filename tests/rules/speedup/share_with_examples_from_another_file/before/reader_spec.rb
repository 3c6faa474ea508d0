require "spec_helper"

load File.expand_path("stored_reader.rb", __dir__)

RSpec.describe Reader do
  let(:reader) { create(:reader, name: "Ada") }

  it_behaves_like "a stored reader"
end
