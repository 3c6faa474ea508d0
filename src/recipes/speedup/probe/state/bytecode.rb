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
        instructions_in(code.to_a).map { |_, (name)| name } - [:nop] == %i[getlocal_WC_1 leave]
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
        accesses = reads.transform_values { :read }
        write = instructions.any? { |name, _| name.start_with?('branch') } ? :may_write : :write
        instructions.reject { |name, _| name == :dup }.each_cons(2) do |(before, _), (name, variable)|
          next unless WRITES.include?(name)

          accesses[variable] ||= write
          accesses[variable] = :count if SUMS.include?(before) && reads[variable] == 1
        end
        accesses
      end
    end
  end
end
