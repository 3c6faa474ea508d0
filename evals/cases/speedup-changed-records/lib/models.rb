class Branch < ActiveRecord::Base
  has_many :accounts
end

class Account < ActiveRecord::Base
  belongs_to :branch

  def deposit(amount) = update!(balance: balance + amount)
  def withdraw(amount) = amount <= balance && update!(balance: balance - amount)
  def statement = @statement ||= "#{branch.town}: #{balance}"
end
