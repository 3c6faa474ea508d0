require "spec_helper"

RSpec.describe Book do
  let(:author) { create(:author) }
  let(:book) { create(:book, author: author) }

  it "is cited by author and title" do
    expect(book.citation).to eq("Mara Lind: Low Tide")
  end

  it "has a slug" do
    expect(book.slug).to eq("low-tide")
  end

  it "is long" do
    expect(book).to be_long
  end

  it "takes a day to read" do
    expect(book.reading_hours).to eq(8)
  end
end
