# frozen_string_literal: true

module RegreenSpeedup
  # A place that outlasts an example: a variable, a constant or a key, with any collection that it holds.
  class Cell
    ID_OF = BasicObject.instance_method(:__id__)
    MAX_ELEMENTS = 200

    class << self
      def collection?(value)
        case value
        when Array, Hash then !value.frozen?
        when String then value.empty? && !value.frozen?
        when StringIO, Queue then true
        else false
        end
      end

      def elements_of(value)
        case value
        when Array, Struct then value.size > MAX_ELEMENTS ? [] : value.to_a
        when Hash then value.size > MAX_ELEMENTS ? [] : value.values
        else []
        end
      end

      # @return [Object] equal for two values if no code could tell them apart without looking inside other objects
      def signature_of(value, depth = 0)
        case value
        when nil, false then nil
        when true, Symbol, Integer, Float then value
        when String then value.dup
        when Array, Hash, Struct then if value.frozen?
                                        ID_OF.bind_call(value)
                                      else
                                        signature_of_collection(value,
                                                                depth)
                                      end
        when StringIO, Queue then [value.size]
        else ID_OF.bind_call(value)
        end
      end

      private

      # A key with no value counts as no key.
      def signature_of_collection(value, depth)
        signatures = depth < 3 ? elements_of(value).map { |element| signature_of(element, depth + 1) } : []
        return Array.new(value.size, true) if signatures.size < value.size

        signatures = with_keys(value, signatures) if value.is_a?(Hash)
        signatures unless signatures.empty?
      end

      def with_keys(hash, signatures)
        hash.keys.zip(signatures).filter_map { |key, held| [signature_of(key), held] if held }
      end
    end

    # @return [String]
    attr_reader :label

    attr_accessor :last_signature

    # @param per_request [Boolean] whether the cell belongs to a thread
    def initialize(label, per_request: false, &reader)
      @label = label
      @per_request = per_request
      @reader = reader
    end

    def per_request?
      @per_request
    end

    def value
      @reader&.call
    end

    def signature
      Cell.signature_of(value)
    end
  end
end
