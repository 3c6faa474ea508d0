# frozen_string_literal: true

module RegreenSpeedup
  # The variables and constants that compiled code names. Ruby has no event for reading or writing a variable.
  module Bytecode
    READS = %i[getinstancevariable getclassvariable getglobal getconstant opt_getconstant_path getclosure].freeze
    WRITES = %i[setinstancevariable setclassvariable setglobal setclosure].freeze
    SUMS = %i[opt_plus opt_minus].freeze
    LOCAL = /\A([gs]et)local(?:_WC_(\d))?\z/.freeze

    # The mark of serialized code, and the places of its fields.
    SERIALIZED = 'YARVInstructionSequence/SimpleDataFormat'
    FIRST_LINE = 8
    TYPE = 9
    LOCALS = 10

    class << self
      # @return [Hash{Symbol => Symbol}] for each name :read, :count for `name += 1`, and if it is only written,
      #   :write, or :may_write in code that has branches
      def accesses_in(code)
        classify(instructions_in(code.to_a).map(&:last))
      end

      # @return [Hash{Integer => Hash}] the same for each line of a file. A local variable that blocks share outside
      #   any method is named by the first line of its scope and its name
      def accesses_by_line(code)
        instructions_in(code.to_a, []).group_by(&:first).transform_values { |found| classify(found.map(&:last)) }
      end

      def only_reads_a_closure?(code)
        instructions_in(code.to_a).map { |_, (name)| name.to_s } - ['nop'] == %w[getlocal_WC_1 leave]
      end

      private

      # @return [Array<Array(Integer, Array)>] each instruction with its line, including those of blocks
      def instructions_in(serialized, scopes = nil, found = [])
        line = 0
        scopes &&= ([serialized, *scopes] unless serialized[TYPE] == :method)
        serialized.last.each do |item|
          line = item if item.is_a?(Integer)
          next unless item.is_a?(Array)

          found << [line, with_closure_named(item, scopes)]
          item.grep(Array) { |operand| instructions_in(operand, scopes, found) if operand.first == SERIALIZED }
        end
        found
      end

      def with_closure_named(instruction, scopes)
        access, level = LOCAL.match(instruction.first)&.captures if scopes
        level = (level || instruction[2]).to_i if access
        return instruction unless level&.positive? && scopes[level]

        [:"#{access}closure", [scopes[level][FIRST_LINE], scopes[level][LOCALS][2 - instruction[1]]]]
      end

      def name_in(instruction, operand)
        instruction == :opt_getconstant_path ? operand.last : operand
      end

      def classify(instructions)
        reads = instructions.filter_map { |name, operand| name_in(name, operand) if READS.include?(name) }.tally
        write = instructions.any? { |name, _| name.start_with?('branch') } ? :may_write : :write
        writes_in(instructions).each_with_object(reads.transform_values { :read }) do |(variable, is_sum), accesses|
          accesses[variable] = is_sum && reads[variable] == 1 ? :count : accesses.fetch(variable, write)
        end
      end

      # @return [Array<Array(Symbol, Boolean)>] each variable that is written, and whether its new value is a sum
      def writes_in(instructions)
        instructions.reject { |name, _| name == :dup }.each_cons(2).filter_map do |(before, _), (name, variable)|
          [variable, SUMS.include?(before)] if WRITES.include?(name)
        end
      end
    end
  end
end
