# frozen_string_literal: true

module RegreenSpeedup
  # Works out which cells a method call accesses, and how.
  class Calls
    # Any other method of a collection reads it.
    COLLECTION_CALLS = {
      add: %i[<< append concat enq insert merge! prepend print push puts unshift update write],
      remove: %i[[]= delete delete_at delete_if keep_if reject! select! store],
      overwrite: %i[clear reopen replace truncate],
      itself: %i[! class equal? frozen? is_a? nil? object_id respond_to? tap]
    }.flat_map { |kind, names| names.map { |name| [name, kind] } }.to_h.freeze

    DEFINING_CALLS = %i[const_set remove_const method_added singleton_method_added].freeze
    VARIABLE_WRITING_CALLS = %i[instance_variable_set remove_instance_variable].freeze

    # @return [Accesses]
    attr_writer :accesses

    def initialize(cells, methods)
      @cells = cells
      @methods = methods
      @versions = Hash.new(0).compare_by_identity
    end

    def ruby_call(point)
      code = @methods.code_at(point)
      return unless code

      receiver = point.self
      is_held = @cells.holder?(receiver)
      return unless (is_held || code.matters_for_any_receiver?) && code.first_call_on?(receiver, @accesses.context)

      note_code(code, receiver, point.defined_class)
      code.of_receiver.each { |name, kind| note(@cells.variable(receiver, name), kind, code.own) } if is_held
    end

    def native_call(point)
      receiver = point.self
      if (cell = @cells.collections[receiver])
        kind = COLLECTION_CALLS.fetch(point.method_id, :read)
        @accesses.note(cell, kind, own: own?(point)) unless kind == :itself || @methods.tool?(point.path)
      elsif @cells.holder?(receiver) && !@methods.tool?(point.path)
        note_native(receiver, point)
      end
    end

    # For what a line of the project names.
    def note_on_line(name, kind, point)
      return note_variable(name, kind, point.self, true) if name.is_a?(Symbol)

      note(@cells.closure_variable(point.path, *name) { point.binding }, kind, true)
    end

    # For a global, a class variable or a constant.
    def note_variable(name, kind, receiver, own, owner = nil)
      return note_constant(name) if name.match?(/\A[A-Z]/)
      return note(@cells.global(name), kind, own) if name.match?(/\A\$[a-z]/i)

      cell = @cells.class_variable([module_of(receiver), *owner], name) if name.start_with?('@@')
      note(cell, kind, own) if cell
    end

    private

    def own?(point)
      Declarations.own?(point.path)
    end

    def module_of(receiver)
      Values.kind?(receiver, Module) ? receiver : Values.class_of(receiver)
    end

    # @param kind [Symbol] as Bytecode gives it
    def note(cell, kind, own)
      case kind
      when :read then @accesses.note(cell, :name, own: own)
      when :write then @accesses.note(cell, :overwrite, own: own)
      when :count then @accesses.note(cell, :add, own: own)
      when :may_write then @accesses.note(cell, own ? :remove : :add, own: own)
      end
    end

    def note_constant(name)
      note(definitions_in(Object), :read, true)
      @cells.constants.named(name).each { |cell| note(cell, :read, true) }
    end

    def note_code(code, receiver, owner)
      note(definitions_in(module_of(receiver)), :read, true) if code.own
      note_class_attribute(code.attribute, receiver, owner) if code.attribute && Values.kind?(receiver, Module)
      code.others.each { |name, kind| note_variable(name, kind, receiver, code.own, owner) }
    end

    def note_class_attribute(method, receiver, owner)
      return note(@cells.class_attribute(receiver, method[0...-1].to_sym), :write, false) if method.end_with?('=')

      holder = receiver.ancestors.find { |ancestor| ancestor.singleton_class.equal?(owner) }
      note(@cells.class_attribute(holder || receiver, method), :read, false)
    end

    def note_native(receiver, point)
      name = point.method_id
      return note_definition(receiver, point) if DEFINING_CALLS.include?(name)
      return watch_variables(receiver, own?(point)) if VARIABLE_WRITING_CALLS.include?(name)

      variable, kind = @methods.attribute(point.defined_class, name)
      note(@cells.variable(receiver, variable), kind, own?(point)) if variable
    end

    # The trace does not show which variable such a call names, so only a change shows that.
    def watch_variables(holder, own)
      @cells.variables(holder).each { |cell| @accesses.note(cell, :add, own: own) }
    end

    # A hook may replace a method or a constant by hand.
    def note_definition(receiver, point)
      return unless own?(point)

      holder = point.method_id.end_with?('added') ? receiver : Object
      note(definitions_in(holder), :write, true)
      @versions[holder] += 1
    end

    def definitions_in(holder)
      @cells.find(holder, :definitions) do
        label = holder.equal?(Object) ? 'the constants' : "the methods of #{@cells.label_of(holder)}"
        Cell.new(label) { @versions[holder] }
      end
    end
  end
end
