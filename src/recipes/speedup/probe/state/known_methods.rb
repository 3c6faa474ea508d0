# frozen_string_literal: true

require_relative 'bytecode'

module RegreenSpeedup
  # What the code of each method names, worked out at its first call.
  class KnownMethods
    # The test tools, the database's driver, logging and instrumentation. Their own state is no part of what is tested.
    TOOLS = %r{/(speedup/probe|regreen-probes)/|
               /(lib|vendor_ruby|ruby/[\d.]+)/
               (rspec/(core|expectations|mocks|support|matchers/generated_descriptions)|
                factory_bot|fabrication|faker|test_prof|database_cleaner|simplecov|bootsnap|zeitwerk|rubygems|
                bundler(?!/gems/)|sqlite3|pg|logger|\w+/log_subscriber|
                active_record/(connection_adapters|runtime_registry)|
                active_support/(\w*logger\w*|tagged_logging|notifications|event_reporter|execution_context))
               (/|\.rb)}x.freeze
    INSTANCE_METHOD = Module.instance_method(:instance_method)
    SAME = BasicObject.instance_method(:equal?)

    # `of_receiver` has instance variables, and `others` class variables and globals, each with its kind of access.
    # `attribute` is set for the reader or the writer of a class attribute.
    Code = Struct.new(:own, :of_receiver, :others, :attribute, :last_receiver, :last_segment) do
      def matters_for_any_receiver?
        own || others.any?
      end

      def first_call_on?(receiver, segment)
        return false if last_segment.equal?(segment) && SAME.bind_call(last_receiver, receiver)

        self.last_segment = segment
        self.last_receiver = receiver
        true
      end
    end

    def initialize
      @code, @attributes, @tools = Array.new(3) { {}.compare_by_identity }
    end

    def tool?(path)
      @tools.fetch(path) { @tools[path] = path.nil? || (TOOLS.match?(path) && !Declarations.own?(path)) }
    end

    # @param point [TracePoint] at the call of a method that is written in Ruby
    # @return [Code, nil] nil if it names nothing that matters
    def code_at(point)
      known = @code[point.defined_class] ||= {}
      known.fetch(point.method_id) { |name| known[name] = tool?(point.path) ? nil : learn(point) }
    end

    # @return [Array(Symbol, Symbol), nil] the variable of an attr_reader or an attr_writer, and the kind of access
    def attribute(owner, name)
      known = @attributes[owner] ||= {}
      known.fetch(name) { known[name] = learn_attribute(owner, name) }
    end

    private

    def learn(point)
      return Code.new(false, [], [], point.method_id) if class_attribute?(point.defined_class, point.method_id)

      own = Declarations.own?(point.path)
      accesses = variables_in(compiled(point.defined_class, point.callee_id), own)
      Code.new(own, *accesses.partition { |name, _| name.match?(/\A@[^@]/) }) if own || accesses.any?
    end

    def variables_in(code, own)
      return {} unless code

      Bytecode.accesses_in(code).select { |name, _| name.start_with?('@') || (own && name.start_with?('$')) }
    end

    def class_attribute?(owner, name)
      reader = compiled(owner, name.to_s.chomp('=')) if owner.singleton_class?
      reader && Bytecode.only_reads_a_closure?(reader)
    end

    def compiled(owner, name)
      method = INSTANCE_METHOD.bind_call(owner, name)
      method = method.super_method while method.super_method && !method.owner.equal?(owner)
      RubyVM::InstructionSequence.of(method)
    rescue NameError, TypeError
      nil # the method has removed itself, or is a refinement
    end

    # Of the methods that count as native, only attr_reader and attr_writer have a place in a Ruby file.
    def learn_attribute(owner, name)
      return if tool?(INSTANCE_METHOD.bind_call(owner, name).source_location&.first) || !name.match?(/\A\w+=?\z/)

      [:"@#{name.to_s.chomp('=')}", name.end_with?('=') ? :write : :read]
    rescue NameError
      nil
    end
  end
end
