require "spec_helper"

RSpec.describe Ticket do
  let(:venue) { create(:venue) }
  let(:price) { 25 }
  let(:ticket) { create(:ticket, venue: venue, price: price) }

  context "when paid for" do
    it "shows its price" do
      expect(ticket.label).to eq("Corn Hall, $25")
    end

    it "can be refunded" do
      expect(ticket).to be_refundable
    end

    it "cannot be refunded once scanned" do
      ticket.scan!
      expect(ticket).not_to be_refundable
    end
  end

  context "when free" do
    let(:price) { 0 }

    it "says so" do
      expect(ticket.label).to eq("Corn Hall, free")
    end

    it "cannot be refunded" do
      expect(ticket).not_to be_refundable
    end
  end

  describe ".takings" do
    it "starts at nothing" do
      expect(Ticket.takings).to eq(0)
    end

    it "grows with a sale" do
      expect { ticket }.to change(Ticket, :takings).by(25)
    end
  end
end
