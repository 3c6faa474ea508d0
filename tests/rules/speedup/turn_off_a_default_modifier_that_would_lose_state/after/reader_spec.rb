require "spec_helper"

require "test_prof/recipes/rspec/let_it_be"

RSpec.describe Reader, let_it_be_modifiers: { refind: true } do
  let_it_be(:holder, refind: false) { create(:reader, pin: "x7") }
  let_it_be(:member) { create(:reader) }

  it("has a card") { expect(holder.card).to eq("x7") }
  it("has a pin") { expect(holder.pin).to eq("x7") }
  it("is promoted") { expect(member.promote!).to be(true) }
  it("leaves") { expect(member.leave).to be(true) }
end
