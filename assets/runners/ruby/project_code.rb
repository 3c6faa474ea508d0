# frozen_string_literal: true

module RegreenProbe
  # Traces the project's own code. Each trace is aimed at one compiled file, so that gems run at full speed.
  module ProjectCode
    FOREIGN = %r{/vendor/(bundle|gems|cache)/|/ruby/[\d.]+/(bundler/)?gems/|/regreen-probes/}.freeze

    module_function

    # Yields each of the project's files as Ruby compiles it, before it runs.
    # @yieldparam path [String] absolute
    # @yieldparam code [RubyVM::InstructionSequence]
    # @yieldparam evaluated [Boolean] whether the code came from a string that was given this path
    # @return [TracePoint]
    def watch(root)
      prefix = File.join(root, '').b
      TracePoint.trace(:script_compiled) do |point|
        code = point.instruction_sequence
        evaluated = !point.eval_script.nil?
        path = evaluated ? code.path : code.absolute_path
        yield path, code, evaluated if path&.b&.start_with?(prefix) && !FOREIGN.match?(path.b)
      end
    end

    # @param events [Array<Symbol>]
    # @return [TracePoint, nil] nil if the code has no such event
    def trace(code, *events, &block)
      TracePoint.new(*events, &block).tap { |trace| trace.enable(target: code) }
    rescue ArgumentError
      nil
    end
  end
end
