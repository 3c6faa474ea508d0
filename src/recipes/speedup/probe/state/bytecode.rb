# frozen_string_literal: true

module RegreenSpeedup
  # The variables and constants that compiled code names. Ruby has no event for reading or writing a variable.
  module Bytecode
    READS = %i[getinstancevariable getclassvariable getglobal getconstant opt_getconstant_path].freeze
    WRITES = %i[setinstancevariable setclassvariable setglobal].freeze
    SUMS = %i[opt_plus opt_minus].freeze
    SERIALIZED = 'YARVInstructionSequence/SimpleDataFormat'

    class << self
      # @return [Hash{Symbol => Symbol}] for each name :read, :count for `name += 1`, and if it is only written,
      #   :write, or :may_write in code that has branches
      def accesses_in(code)
        classify(instructions_in(code.to_a).map(&:last))
      end

      # @return [Hash{Integer => Hash{Symbol => Symbol}}] the same for each line
      def accesses_by_line(code)
        instructions_in(code.to_a).group_by(&:first).transform_values { |found| classify(found.map(&:last)) }
      end

      def only_reads_a_closure?(code)
        instructions_in(code.to_a).map { |_, (name)| name.to_s } - ['nop'] == %w[getlocal_WC_1 leave]
      end

      private

      # @return [Array<Array(Integer, Array)>] each instruction with its line, including those of blocks
      def instructions_in(serialized, found = [])
        line = 0
        serialized.last.each do |item|
          line = item if item.is_a?(Integer)
          next unless item.is_a?(Array)

          found << [line, item]
          item.each { |operand| instructions_in(operand, found) if operand.is_a?(Array) && operand.first == SERIALIZED }
        end
        found
      end

      def classify(instructions)
        reads = instructions.filter_map { |name, operand| Array(operand).last if READS.include?(name) }.tally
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
