# frozen_string_literal: true

require_relative 'snapshot'

module RegreenSpeedup
  # A value from the moment that an example gets it until the example is over.
  class Use
    # A shared value just before its modifier is applied.
    class Stored
      def initialize(source)
        @record = Values.records_in(source.value).first
        @attributes = @record&.instance_variable_get(:@attributes)
        # An earlier reload has wiped what was unsaved.
        @memory = (source.fields[:unsaved] ? [] : source.fields.fetch(:memory, [])) | Values.memory_of(source.value)
      end

      # @return [Hash] what the modifier did to make `value` new, and what it lost
      def compare(value)
        record = Values.records_in(value).first
        renewal = record&.instance_variable_get(:@attributes).equal?(@attributes) ? 'none' : 'reload'
        renewal = 'refind' unless record.equal?(@record)
        { renewal: renewal, lost: renewal == 'none' ? [] : (@memory - Values.memory_of(value)) }
      end
    end

    attr_reader :name, :value

    def initialize(name, value, source:, tick: nil, stored: nil)
      @name = name
      @value = value
      @was_unsaved = unsaved?
      @snapshot = Snapshot.new(value)
      @fields = { name: name, source: source.id, id: tick, **stored&.compare(value).to_h }.compact
    end

    def unsaved?
      Values.records_in(@value).any? { |record| record.instance_variable_get(:@new_record) }
    end

    def made_unsaved_after?(step)
      @was_unsaved && @fields[:source] > step.id
    end

    # Notes which of the example's other records this value holds, and what sets this object apart from its row.
    def note_company(uses)
      others = uses.select { |use| Values.record?(use.value) && !use.equal?(self) }
      held = others.size.positive? ? Snapshot.new(@value) : nil
      @fields[:holds] = others.select { |use| held.reaches?(use.value) }.map(&:name)
      @fields[:mocked] = defined?(RSpec::Mocks::Proxy) ? RSpec::Mocks.space.registered?(@value) : false
      @fields[:memory] = Values.memory_of(@value)
    end

    def finish
      @fields.merge(@snapshot.wear)
    end
  end
end
