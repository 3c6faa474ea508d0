# frozen_string_literal: true

require_relative 'cell'
require_relative 'constants'

module RegreenSpeedup
  # The cells found so far. Modules, constants, globals and threads are the roots, and an object joins them when code
  # reads it from a cell. So only the state that a run uses is ever looked at.
  class Cells
    VARIABLE_OF = Kernel.instance_method(:instance_variable_get)
    VARIABLES_OF = Kernel.instance_method(:instance_variables)
    SINGLETON_OF = Kernel.instance_method(:singleton_class)

    # @return [Hash{Object => Cell}] the cell that holds each collection
    attr_reader :collections

    attr_reader :constants

    def initialize
      @collections, @objects, @by_holder = Array.new(3) { {}.compare_by_identity }
      @constants = Constants.new(self)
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

    # The block gives a binding in which the variable is visible.
    def closure_variable(path, line, name)
      find(:closures, [path, line, name]) do
        scope = yield
        Cell.new("the local variable #{name}") { scope.local_variable_get(name) if scope.local_variable_defined?(name) }
      end
    end

    # For ENV, a thread, or Rails' store for a thread.
    def keyed(store, key)
      find(store, key) do
        next Cell.new("ENV[#{key.inspect}]") { ENV.fetch(key.to_s, nil) } if store.equal?(ENV)

        Cell.new("the thread's #{key}", per_request: true) do
          store[key] || (store.thread_variable_get(key) if store.is_a?(Thread))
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
  end
end
