class Venue < ActiveRecord::Base
  has_many :tickets
end

class Ticket < ActiveRecord::Base
  belongs_to :venue

  def self.takings = sum(:price)

  def label = "#{venue.name}, #{price.zero? ? "free" : "$#{price}"}"
  def refundable? = !used && price.positive?
  def scan! = update!(used: true)
end
