# frozen_string_literal: true

module RegreenSpeedup
  # The orders that RSpec lacks.
  module Orders
    # Together with the defined order, this runs each example both before and after each sibling.
    module Reverse
      def self.order(items)
        items.reverse
      end
    end

    # Leaves the state of some examples for as many other groups as possible to start from: their groups come first,
    # and they come last in those groups.
    Worst = Struct.new(:ids) do
      def order(items)
        holding, others = items.partition do |item|
          ids.any? { |id| "#{id}:".start_with?("#{item.metadata[:scoped_id]}:") }
        end
        items.first.is_a?(RSpec::Core::Example) ? others + holding : holding + others
      end
    end

    # @param name [String] as in warm_rspec.h
    def self.named(name)
      kind, argument = name.split(':', 2)
      case kind
      when 'reverse' then Reverse
      when 'worst' then Worst.new(argument.split)
      when 'rand' then RSpec::Core::Ordering::Random.new(Struct.new(:seed).new(Integer(argument)))
      else RSpec::Core::Ordering::Identity.new
      end
    end
  end
end
