# frozen_string_literal: true

require_relative 'cell'

module RegreenSpeedup
  # The cells found so far. Modules, constants, globals and threads are the roots, and an object joins them when code
  # reads it from a cell. So only the state that a run uses is ever looked at.
  class Cells
    VARIABLE_OF = Kernel.instance_method(:instance_variable_get)
    VARIABLES_OF = Kernel.instance_method(:instance_variables)
    SINGLETON_OF = Kernel.instance_method(:singleton_class)
    CONSTANTS_OF = Module.instance_method(:constants)

    # @return [Hash{Object => Cell}] the cell that holds each collection
    attr_reader :collections

    def initialize
      @collections, @objects, @by_holder = Array.new(3) { {}.compare_by_identity }
      @constants = Hash.new { |by_name, name| by_name[name] = [] }
      ObjectSpace.each_object(Module) { |holder| add_constants_of(holder) }
    end

    def add_constants_of(holder)
      name = Values.name_of(holder)
      return if name.nil? || name.start_with?('RSpec::')

      CONSTANTS_OF.bind_call(holder, false).each { |constant| add_constant(holder, name, constant) }
    end

    # @return [Array<Cell>] the constants of that name, in any module, whose values can change
    def constants_named(name)
      @constants.fetch(name, [])
    end

    # Whether the object's instance variables are cells.
    def holder?(object)
      Module === object || @objects.key?(object) # rubocop:disable Style/CaseEquality -- it may be a BasicObject
    end

    def label_of(holder)
      @objects[holder]&.label || Values.name_of(holder) || 'a class'
    end

    def variable(holder, name)
      find(holder, name) do
        Cell.new("#{label_of(holder)} #{name}", per_request: @objects[holder]&.per_request?) do
          VARIABLE_OF.bind_call(holder, name)
        end
      end
    end

    def variables(holder)
      VARIABLES_OF.bind_call(holder).map { |name| variable(holder, name) }
    end

    # @return [Cell, nil] nil until one of `modules` has the variable
    def class_variable(modules, name)
      holder = modules.flat_map(&:ancestors).reverse.find do |candidate|
        candidate.class_variables(false).include?(name)
      end
      holder && find(holder, name) do
        Cell.new("#{Values.name_of(holder)} #{name}") { holder.class_variable_get(name) }
      end
    end

    # Rails keeps a class attribute in a closure, which only the attribute's own reader can reach.
    def class_attribute(holder, name)
      find(holder, name) do
        Cell.new("#{Values.name_of(holder)}.#{name.to_s.delete_prefix('__class_attr_')}") do
          holder.__send__(name) if holder.respond_to?(name, true)
        end
      end
    end

    def global(name)
      find(:globals, name) do
        Cell.new(name.to_s, &TOPLEVEL_BINDING.eval("-> { #{name} }")) # -> { $stdout }
      end
    end

    def find(holder, key)
      (@by_holder[holder] ||= {})[key] ||= yield
    end

    # Adds the objects that `value` gives access to.
    def follow(cell, value, depth = 0)
      if Cell.collection?(value)
        add_collection(cell, value)
      elsif !Values.plain?(value) && !Values.kind?(value, Module, Proc, Array, Hash)
        @objects[value] ||= cell
      end
      Cell.elements_of(value).each { |element| follow(cell, element, depth + 1) } if depth < 2
    end

    private

    def add_collection(cell, collection)
      # With a singleton class, `[]` and `<<` are calls that can be traced, and not instructions of their own.
      SINGLETON_OF.bind_call(collection) unless @collections.key?(collection)
      @collections[collection] ||= cell
    end

    # A library's other objects become cells only through its own variables.
    def worth_a_cell?(value, place)
      return true if Cell.collection?(value)

      Declarations.own?(place&.first) && !Values.kind?(value, Module) && !Values.plain?(value)
    end

    def add_constant(holder, holder_name, name)
      return if holder.autoload?(name, false) || !holder.const_defined?(name, false)

      value = quietly { holder.const_get(name, false) }
      return unless worth_a_cell?(value, holder.const_source_location(name, false))

      find(holder, name) do
        cell = Cell.new("#{holder_name}::#{name}".delete_prefix('Object::')) { value }
        follow(cell, value)
        cell.tap { @constants[name] << cell }
      end
    rescue NameError, ArgumentError
      nil # the module overrides one of these methods
    end

    # A constant may be deprecated.
    def quietly
      verbose = $VERBOSE
      $VERBOSE = nil
      yield
    ensure
      $VERBOSE = verbose
    end
  end
end
