# frozen_string_literal: true

module RegreenSpeedup
  # Inspects values without calling their own methods, which may be mocked, and without running a query.
  module Values
    CLASS_OF = Kernel.instance_method(:class)
    NAME_OF = Module.instance_method(:name)
    MAX_TEXT_LENGTH = 200
    MAX_ELEMENTS = 20
    TIME = /\A(\d{4})-(\d\d)-(\d\d)[ T](\d\d):(\d\d):(\d\d)/.freeze

    # Ids and positions change whenever another row is created first, so their values are not compared.
    ID_COLUMNS = /\A(id|position|lft|rgt)\z|_id\z/.freeze

    # ActiveRecord's internal instance variables.
    INTERNALS = /\A@(attributes|association_cache|aggregation_cache|primary_key|errors|mutations_|new_record|
                   previously_new_record|transaction_state|strict_loading|validation_context|context_for_validation|
                   (validating|autosaving)_belongs_to_for|attachment_changes|destroyed_by_association|
                   _(start_transaction|trigger_|touch_|skip_|defer_|committed_|already_|new_record|last_transaction|
                     destroy_callback))/x.freeze

    class << self
      def class_of(value)
        CLASS_OF.bind_call(value)
      end

      def name_of(holder)
        NAME_OF.bind_call(holder)
      end

      def kind?(value, *kinds)
        kinds.any? { |kind| class_of(value) <= kind }
      end

      def record?(value)
        defined?(ActiveRecord::Base) ? kind?(value, ActiveRecord::Base) : false
      end

      # @return [Array] the records that a modifier of let_it_be would reload or refind
      def records_in(value)
        (kind?(value, Array) ? value : [value]).select { |element| record?(element) }
      end

      def stored?(value)
        records_in(value).any? || (defined?(ActiveRecord::Relation) ? kind?(value, ActiveRecord::Relation) : false)
      end

      def attributes_of(record)
        set = record.instance_variable_get(:@attributes)
        set.keys.map { |name| set[name] }
      end

      def variables_of(record)
        record.instance_variables.grep_v(INTERNALS).to_h { |name| [name.to_s, record.instance_variable_get(name)] }
      end

      # @return [Array<String>] in-memory state: unsaved attributes, and those with no column, even if set to nil
      def memory_of(value)
        records_in(value).flat_map do |record|
          model = class_of(record)
          given = variables_of(record).select { |name, _| model.method_defined?("#{name[1..]}=") }
          unstored(record, model).map(&:name) + given.keys
        end.uniq
      end

      # @return [Hash] the fields of a step whose result is `value`
      def describe(value)
        records = records_in(value).first(MAX_ELEMENTS)
        return { summary: summary(value) } if records.empty?

        rows = records.map do |record|
          { table: class_of(record).table_name, cells: cells(attributes_of(record).to_h { |a| [a.name, a.value] }) }
        end
        { records: rows, memory: memory_of(value), unsaved: records.any? { |r| r.instance_variable_get(:@new_record) },
          loaded: records.flat_map { |record| loaded_tables_of(record) }.uniq }
      end

      def cells(columns)
        columns.to_h { |name, value| [name, value && name.match?(ID_COLUMNS) ? 'set' : summary(value)] }
      end

      def summary(value, depth = 0)
        return time_in(value) || text(value).inspect if kind?(value, String)
        return Clock.instant(value) if kind?(value, Time, *([DateTime] if defined?(DateTime)), *zoned_time)
        return value.inspect if kind?(value, NilClass, TrueClass, FalseClass, Symbol, Module)
        return value.to_s if plain?(value)

        kind?(value, Array, Hash) && depth < 3 ? listing(value, depth) : "#<#{class_of(value).name}>"
      end

      def plain?(value)
        kind?(value, NilClass, TrueClass, FalseClass, Symbol, Numeric, String, Time, *([Date] if defined?(Date)),
              *zoned_time)
      end

      def text(string, limit = MAX_TEXT_LENGTH)
        string.to_s.dup.force_encoding(Encoding::UTF_8).scrub[0, limit]
      end

      def failure(exception)
        return '' unless exception

        frames = (exception.backtrace || []).select { |frame| Declarations.project_path(frame[/\A.*?(?=:\d)/]) }
        ["#{exception.class}: #{text(exception.message, 2000)}", *frames.first(4).map { |line| text(line) }].join("\n")
      end

      private

      # The tables of the associations that hold other records' keys, and that would not notice a new row.
      def loaded_tables_of(record)
        loaded = record.instance_variable_get(:@association_cache).values.select(&:loaded?).map(&:reflection)
        loaded.reject(&:belongs_to?).map(&:table_name)
      end

      def zoned_time
        defined?(ActiveSupport::TimeWithZone) ? [ActiveSupport::TimeWithZone] : []
      end

      def time_in(string)
        parts = TIME.match(text(string))&.captures
        Clock.instant(Time.utc(*parts)) if parts
      rescue ArgumentError
        nil
      end

      def listing(value, depth)
        "[#{value.first(MAX_ELEMENTS).map { |element| summary(element, depth + 1) }.join(', ')}]"
      end

      def unstored(record, model)
        attributes_of(record).select do |attribute|
          next attribute.changed? if model.columns_hash.key?(attribute.name)

          attribute.value && attribute.value != model._default_attributes[attribute.name].value
        end
      end
    end
  end
end
