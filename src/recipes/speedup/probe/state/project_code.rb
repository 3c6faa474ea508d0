# frozen_string_literal: true

require_relative 'bytecode'

module RegreenSpeedup
  # The compiled code of the project's files. A trace that is aimed at these leaves gems running at full speed.
  module ProjectCode
    @loaded = []

    class << self
      # Call before the project loads.
      def collect
        TracePoint.trace(:script_compiled) do |point|
          add(point.instruction_sequence) if Declarations.own?(point.instruction_sequence.path)
        end
      end

      def add(code)
        @loaded << code
        trace(code) if @listener
      end

      # Yields for each line that runs: the TracePoint, the file's path, and what Bytecode finds on the line.
      def trace_lines(&listener)
        @listener = listener
        @loaded.each { |code| trace(code) }
      end

      private

      # A method without `end` has no line event, so its call counts as running its first line.
      def trace(code)
        path = Declarations.project_path(code.path)
        by_line = nil
        TracePoint.new(:line, :call) do |point|
          @listener.call(point, path, (by_line ||= Bytecode.accesses_by_line(code))[point.lineno])
        end.enable(target: code)
      rescue ArgumentError
        nil # the file has no code
      end
    end
  end
end
