# frozen_string_literal: true

require_relative 'object_snapshot'

module RegreenSpeedup
  # Tracks a value from when an example first reads it until the example ends.
  class Use
    # A shared value just before its modifier is applied.
    class Stored
      def initialize(source)
        @record = Values.records_in(source.value).first
        @attributes = @record&.instance_variable_get(:@attributes)
        # An earlier reload has wiped what was unsaved.
        @memory = (source.fields[:unsaved] ? [] : source.fields.fetch(:memory, [])) | Values.memory_of(source.value)
      end

      # @return [Hash] which modifier produced `value`, and the in-memory state that it dropped
      def compare(value)
        record = Values.records_in(value).first
        applied_refresh = record&.instance_variable_get(:@attributes).equal?(@attributes) ? 'none' : 'reload'
        applied_refresh = 'refind' unless record.equal?(@record)
        { applied_refresh: applied_refresh, lost: applied_refresh == 'none' ? [] : (@memory - Values.memory_of(value)) }
      end
    end

    attr_reader :name, :value

    def initialize(name, value, source:, tick: nil, stored: nil)
      @name = name
      @value = value
      @was_unsaved = unsaved?
      @snapshot = ObjectSnapshot.new(value)
      @fields = { name: name, source: source.id, id: tick, **stored&.compare(value).to_h }.compact
    end

    def unsaved?
      Values.records_in(@value).any? { |record| record.instance_variable_get(:@new_record) }
    end

    def made_unsaved_after?(step)
      @was_unsaved && @fields[:source] > step.id
    end

    # Records which of the example's other records this value references, and its state that is not in the database.
    def note_references(uses)
      others = uses.select { |use| Values.record?(use.value) && !use.equal?(self) }
      held = others.size.positive? ? ObjectSnapshot.new(@value) : nil
      @fields[:holds] = others.select { |use| held.reaches?(use.value) }.map(&:name)
      @fields[:mocked] = defined?(RSpec::Mocks::Proxy) ? RSpec::Mocks.space.registered?(@value) : false
      @fields[:memory] = Values.memory_of(@value)
    end

    def finish
      @fields.merge(@snapshot.needed_refresh)
    end
  end
end
