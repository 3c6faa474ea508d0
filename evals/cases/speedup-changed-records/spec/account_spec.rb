require "spec_helper"

RSpec.describe Account do
  let(:branch) { create(:branch) }
  let(:account) { create(:account, branch: branch) }

  it "takes a deposit" do
    account.deposit(50)
    expect(account.balance).to eq(150)
  end

  it "pays out" do
    account.withdraw(30)
    expect(account.balance).to eq(70)
  end

  it "refuses an overdraft" do
    expect(account.withdraw(120)).to be(false)
  end

  it "has a statement" do
    expect(account.statement).to eq("Leeds: 100")
  end

  it "shows a deposit on the statement" do
    account.deposit(5)
    expect(account.statement).to eq("Leeds: 105")
  end
end
