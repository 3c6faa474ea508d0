LETTERS = []

module Courier
  def self.send_for(reader) = File.write("#{ENV.fetch("OUTSIDE")}/sent", "#{reader.name}\n", mode: "a")
end

class Shelf < ActiveRecord::Base
  has_many :readers
end

class Reader < ActiveRecord::Base
  belongs_to :shelf
  attr_accessor :pin
  after_create { LETTERS << name if welcomed? }
  after_create { Courier.send_for(self) if remote }

  def self.idle = where("created_at < ?", Time.utc(2001))
  def self.by_name = order(:name)
  def welcomed? = false
  def promote! = update!(staff: true)
  def card = pin
  def initial = @initial ||= name[0]
  def leave = update!(staff: false)
end
