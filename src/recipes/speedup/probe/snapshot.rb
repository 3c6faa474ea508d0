# frozen_string_literal: true

require_relative 'values'

module RegreenSpeedup
  # The objects that a value leads to, as they are now, to tell later what it would take to get them back.
  class Snapshot
    MOST_OBJECTS = 400
    CURES = %w[none reload refind nothing].freeze
    ID_OF = BasicObject.instance_method(:__id__)
    VARIABLES_OF = Kernel.instance_method(:instance_variables)
    VARIABLE_OF = Kernel.instance_method(:instance_variable_get)
    OPAQUE = /\A(RSpec::|ActiveRecord::(Conn|Refl|Asso)|Arel::|Concurrent::|Logger|
                 ActiveSupport::(Log|Cache|TimeZ))/x.freeze

    Seen = Struct.new(:cure, :marks)

    def initialize(value)
      @roots = Values.records_in(value)
      @objects = {}.compare_by_identity
      visit([value], 'nothing') if @roots.empty?
      @roots.each { |record| @objects[record] = Seen.new(nil, marks_of(record)) }
      # A reload drops associations, but what a memoised value leads to stays.
      memoised, others = @roots.flat_map { |record| parts_of(record).to_a }.partition { |key, _| key.start_with?('@') }
      visit(memoised.map(&:last), 'refind')
      visit(others.map(&:last), 'reload')
    end

    def reaches?(object)
      @objects.key?(object)
    end

    # @return [Hash] the least modifier that undoes what has changed, one such change, and the tables of associations
    #   that have merely been loaded
    def wear
      @loaded = []
      changes = @objects.flat_map { |object, seen| changes_in(object, seen) }
      cure, change = changes.max_by { |needed, _| CURES.index(needed) }
      { wear: cure || 'none', change: change, loaded: @loaded.uniq }.compact
    end

    protected

    def records
      @objects.keys.select { |object| Values.record?(object) }
    end

    private

    def visit(queue, cure)
      until queue.empty? || @objects.size >= MOST_OBJECTS
        object = queue.shift
        next if @objects.key?(object) || (Values.plain?(object) && !Values.kind?(object, String))

        @objects[object] = Seen.new(cure, marks_of(object))
        queue.concat(parts_of(object).values.reject { |part| Values.plain?(part) })
      end
    end

    def changes_in(object, seen)
      now = marks_of(object)
      changed = (seen.marks.keys | now.keys).reject { |key| seen.marks[key].eql?(now[key]) }
      changed.filter_map do |key|
        cure = seen.cure || (key.start_with?('@') ? 'refind' : 'reload')
        next if cure == 'reload' && !seen.marks.key?(key) && merely_loaded?(object, key)

        [cure, "#{Values.class_of(object).name} #{key.to_s.delete_prefix('/')}"]
      end
    end

    def merely_loaded?(record, key)
      association = Values.record?(record) && associations_of(record)[key]
      return false unless association

      records = Snapshot.new(association.target).records.reject { |other| reaches?(other) }
      return false if records.any? { |other| other.instance_variable_get(:@new_record) || Values.memory_of(other).any? }

      @loaded.concat(tables_of(association), records.map { |other| Values.class_of(other).table_name })
    end

    def tables_of(association)
      association.reflection.chain.reject(&:polymorphic?).map(&:table_name)
    end

    def marks_of(object)
      return { 'text' => object.dup } if Values.kind?(object, String)

      parts_of(object).transform_values { |part| Values.plain?(part) ? part.dup : [ID_OF.bind_call(part)] }
    end

    def parts_of(object)
      return parts_of_record(object) if Values.record?(object)
      return object.each_with_index.to_h { |element, index| [index.to_s, element] } if Values.kind?(object, Array, Set)
      return object.to_h.transform_keys { |key| Values.summary(key) } if Values.kind?(object, Hash, Struct)

      variables_of(object)
    end

    def variables_of(object)
      return { 'loaded' => object.loaded? } if Values.stored?(object)
      return {} if Values.kind?(object, Module, Proc, IO, Thread) || OPAQUE.match?(Values.class_of(object).name)

      VARIABLES_OF.bind_call(object).to_h { |name| [name.to_s, VARIABLE_OF.bind_call(object, name)] }.compact
    end

    def parts_of_record(record)
      attributes = Values.attributes_of(record).to_h { |attribute| [attribute.name, attribute.value] }
      errors = record.instance_variable_get(:@errors)&.size
      memoised = { **Values.variables_of(record), '@errors' => errors&.nonzero? }.select { |_, part| part }
      attributes.merge(memoised, associations_of(record).transform_values(&:target))
    end

    def associations_of(record)
      all = record.instance_variable_get(:@association_cache).transform_keys { |name| "/#{name}" }
      all.select { |_, association| association.loaded? || Values.records_in(association.target).any? }
    end
  end
end
