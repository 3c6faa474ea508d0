# frozen_string_literal: true

require_relative 'bytecode'

module RegreenSpeedup
  # Works out which cells a method call accesses, and how.
  class Calls
    # The test tools, the database's driver, logging and instrumentation. Their own state is no part of what is tested.
    TOOLS = %r{/(rspec/(core|expectations|mocks|support)|generated_descriptions|
                factory_bot|fabrication|faker|test_prof|database_cleaner|simplecov|bootsnap|
                zeitwerk|bundler|rubygems|sqlite3|pg|connection_adapters|runtime_registry|\w*logger\w*|tagged_logging|
                log_subscriber|notifications|event_reporter|execution_context|speedup/probe|regreen-probes)(/|\.rb)}x.freeze
    ID_EQUAL = BasicObject.instance_method(:equal?)
    INSTANCE_METHOD = Module.instance_method(:instance_method)

    # Any other method of a collection reads it.
    COLLECTION_CALLS = {
      add: %i[<< append concat enq insert merge! prepend print push puts unshift update write],
      remove: %i[[]= delete delete_at delete_if keep_if reject! select! store],
      overwrite: %i[clear reopen replace truncate],
      itself: %i[! class equal? frozen? is_a? nil? object_id respond_to? tap]
    }.flat_map { |kind, names| names.map { |name| [name, kind] } }.to_h.freeze

    DEFINING_CALLS = %i[const_set remove_const method_added singleton_method_added].freeze
    VARIABLE_WRITING_CALLS = %i[instance_variable_set remove_instance_variable].freeze

    # What a method's code names. `attribute` is set for the reader or writer of a class attribute.
    Code = Struct.new(:own, :instance_variables, :others, :attribute, :last_receiver, :last_segment)

    # @return [Accesses]
    attr_writer :accesses

    def initialize(cells)
      @cells = cells
      @collections = cells.collections
      @objects = cells.objects
      @code, @tools = Array.new(2) { {}.compare_by_identity }
      @versions = Hash.new(0).compare_by_identity
    end

    def tool?(path)
      @tools.fetch(path) { @tools[path] = path.nil? || (TOOLS.match?(path) && !Declarations.project_path(path)) }
    end

    # rubocop:disable Style/CaseEquality -- the receiver may be a BasicObject, and this runs for each call
    def ruby_call(point)
      code = (@code[point.defined_class] ||= {}).fetch(point.method_id) { |name| learn(point, name) }
      return unless code

      receiver = point.self
      is_module = Module === receiver
      is_held = is_module || @objects.key?(receiver)
      return unless (is_held || code.own || code.others.any?) && first_in_segment?(code, receiver)

      note_code(code, receiver, is_module) if code.own || code.attribute
      code.others.each { |name, kind| note_variable(name, kind, receiver, code.own, point.defined_class) }
      code.instance_variables.each { |name, kind| note(@cells.variable(receiver, name), kind, code.own) } if is_held
    end

    def native_call(point)
      receiver = point.self
      if (cell = @collections[receiver])
        kind = COLLECTION_CALLS.fetch(point.method_id, :read)
        @accesses.note(cell, kind, own: own?(point.path)) unless kind == :itself || tool?(point.path)
      elsif (Module === receiver || @objects.key?(receiver)) && !tool?(point.path)
        note_native(receiver, point)
      end
    end

    # For a global, a class variable or a constant.
    def note_variable(name, kind, receiver, own, owner = nil)
      return note_constant(name) if name.match?(/\A[A-Z]/)
      return note(@cells.global(name), kind, own) if name.match?(/\A\$[a-z]/i)
      return unless name.start_with?('@@')

      cell = @cells.class_variable([Module === receiver ? receiver : Values.class_of(receiver), *owner], name)
      note(cell, kind, own) if cell
    end
    # rubocop:enable Style/CaseEquality

    private

    def first_in_segment?(code, receiver)
      return false if code.last_segment.equal?(@accesses.context) && ID_EQUAL.bind_call(code.last_receiver, receiver)

      code.last_segment = @accesses.context
      code.last_receiver = receiver
      true
    end

    def learn(point, name)
      @code[point.defined_class][name] = tool?(point.path) ? nil : code_of(point)
    end

    def code_of(point)
      return Code.new(false, {}, {}, point.method_id) if class_attribute?(point.defined_class, point.method_id)

      own = own?(point.path)
      compiled = compiled_method(point.defined_class, point.callee_id)
      accesses = compiled ? Bytecode.accesses_in(compiled) : {}
      accesses.select! { |name, _| name.start_with?('@') || (own && name.start_with?('$')) }
      Code.new(own, *accesses.partition { |name, _| name.match?(/\A@[^@]/) }) if own || accesses.any?
    end

    def class_attribute?(owner, name)
      reader = compiled_method(owner, name.to_s.chomp('=')) if owner.singleton_class?
      reader && Bytecode.only_reads_a_closure?(reader)
    end

    def compiled_method(owner, name)
      method = INSTANCE_METHOD.bind_call(owner, name)
      method = method.super_method while method.super_method && !method.owner.equal?(owner)
      RubyVM::InstructionSequence.of(method)
    rescue NameError, TypeError
      nil # the method has removed itself, or is a refinement
    end

    def own?(path)
      !Declarations.project_path(path).nil?
    end

    def note(cell, kind, own)
      case kind
      when :read then @accesses.note(cell, :name, own: own)
      when :write then @accesses.note(cell, :overwrite, own: own)
      when :may_write then @accesses.note(cell, own ? :remove : :add, own: own)
      end
    end

    def note_constant(name)
      note(definitions_in(Object), :read, true)
      @cells.constants_named(name).each { |cell| note(cell, :read, true) }
    end

    def note_code(code, receiver, is_module)
      return note(definitions_in(is_module ? receiver : Values.class_of(receiver)), :read, true) if code.own
      return unless is_module

      name = code.attribute.to_s
      note(@cells.class_attribute(receiver, name.chomp('=').to_sym), name.end_with?('=') ? :write : :read, false)
    end

    def note_native(receiver, point)
      name = point.method_id
      return note_definition(receiver, point) if DEFINING_CALLS.include?(name)
      return watch_variables(receiver, own?(point.path)) if VARIABLE_WRITING_CALLS.include?(name)

      variable, kind = (@code[point.defined_class] ||= {}).fetch(name) { learn_attribute(point.defined_class, name) }
      note(@cells.variable(receiver, variable), kind, own?(point.path)) if variable
    end

    # The trace does not show which variable such a call names, so only a change shows that.
    def watch_variables(holder, own)
      @cells.variables(holder).each { |cell| @accesses.note(cell, :add, own: own) }
    end

    # Of the methods that count as native, only attr_reader and attr_writer have a place in a Ruby file.
    def learn_attribute(owner, name)
      place = INSTANCE_METHOD.bind_call(owner, name).source_location&.first
      is_attribute = !tool?(place) && name.match?(/\A\w+=?\z/)
      @code[owner][name] = ([:"@#{name.to_s.chomp('=')}", name.end_with?('=') ? :write : :read] if is_attribute)
    rescue NameError
      @code[owner][name] = nil
    end

    # A hook may replace a method or a constant by hand.
    def note_definition(receiver, point)
      return unless own?(point.path)

      holder = point.method_id.end_with?('added') ? receiver : Object
      note(definitions_in(holder), :write, true)
      @versions[holder] += 1
    end

    def definitions_in(holder)
      @cells.find(holder, :definitions) do
        label = holder.equal?(Object) ? 'the constants' : "the methods of #{Values.name_of(holder) || 'a class'}"
        Cell.new(label) { @versions[holder] }
      end
    end
  end
end
