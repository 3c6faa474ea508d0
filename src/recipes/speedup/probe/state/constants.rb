# frozen_string_literal: true

module RegreenSpeedup
  # The constants whose values can change, as cells.
  class Constants
    CONSTANTS_OF = Module.instance_method(:constants)

    def initialize(cells)
      @cells = cells
      @by_name = Hash.new { |by_name, name| by_name[name] = [] }
      ObjectSpace.each_object(Module) { |holder| add_those_of(holder) }
    end

    def add_those_of(holder)
      name = Values.name_of(holder)
      return if name.nil? || name.start_with?('RSpec::')

      CONSTANTS_OF.bind_call(holder, false).each { |constant| add_constant(holder, name, constant) }
    end

    # @return [Array<Cell>] the constants of that name, in any module, whose values can change
    def named(name)
      @by_name.fetch(name, [])
    end

    private

    # A library's other objects become cells only through its own variables.
    def worth_a_cell?(value, place)
      return true if Cell.collection?(value)

      Declarations.own?(place&.first) && !Values.kind?(value, Module) && !Values.plain?(value)
    end

    def add_constant(holder, holder_name, name)
      return if holder.autoload?(name, false) || !holder.const_defined?(name, false)

      value = quietly { holder.const_get(name, false) }
      return unless worth_a_cell?(value, holder.const_source_location(name, false))

      @cells.find(holder, name) do
        cell = Cell.new("#{holder_name}::#{name}".delete_prefix('Object::')) { value }
        @cells.follow(cell, value)
        cell.tap { @by_name[name] << cell }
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
