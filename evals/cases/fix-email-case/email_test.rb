require "minitest/autorun"
require_relative "email"

class EmailTest < Minitest::Test
  def test_is_lower_case
    assert_equal "ida@example.com", normalize_email("Ida@Example.com")
  end

  def test_has_no_spaces_around_it
    assert_equal "tom@example.org", normalize_email("  tom@example.org ")
  end
end
