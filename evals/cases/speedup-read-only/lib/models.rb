class Author < ActiveRecord::Base
  has_many :books
end

class Book < ActiveRecord::Base
  belongs_to :author

  def citation = "#{author.name}: #{title}"
  def slug = title.downcase.tr(" ", "-")
  def long? = pages > 300
  def reading_hours = pages / 40
end
