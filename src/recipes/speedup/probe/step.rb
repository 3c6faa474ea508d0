# frozen_string_literal: true

require_relative 'clock'
require_relative 'use'

module RegreenSpeedup
  # One execution of a let, a hook or an example's body. Its costs exclude those of nested steps.
  class Step
    attr_reader :declaration, :fields, :value

    # @return [Array<Step>] the shared steps whose values this step has read
    attr_reader :sources

    # @return [Hash{String => Object}] the instance variables that a hook has set
    attr_reader :variables

    # @return [Hash{Table => Array}] the keys of the rows that a shared step has made
    attr_reader :rows

    def initialize(run, declaration, **fields)
      @run = run
      @declaration = declaration
      @sources = []
      @variables, @rows, @keys_before, @shared_uses = Array.new(4) { {} }
      @fields = { id: run.tick, parent: run.step&.id, **declaration.to_h, **fields, sql: 0, creates: 0, seconds: 0.0,
                  needs: [], stubbed: [], read: [], written: [],
                  inserts: Hash.new(0), factory_inserts: Hash.new(0), lines: {} }.compact
    end

    def id
      @fields[:id]
    end

    def perform(instance)
      known = instance.instance_variables
      start
      @value = yield
    rescue Exception # rubocop:disable Lint/RescueException -- a failed expectation is no StandardError
      @fields[:raised] = true
      raise
    ensure
      stop
      record_results(instance, known) unless @fields[:raised]
    end

    def start
      @fields[:clock] = Clock.fake_time if @declaration.file
      @fields.compact!
      @run.steps << self
      @run.tracer&.begin_segment
      @started = Clock.now
    end

    def stop
      @run.steps.delete(self)
      elapsed = Clock.now - @started
      @fields[:seconds] += elapsed
      @fields[:ended] = @run.tick
      @run.step&.count(:seconds, -elapsed)
      @run.tracer&.begin_segment
    end

    def count(what, amount = 1)
      @fields[what] += amount
    end

    def ran(path, line)
      lines = @fields[:lines][path] ||= []
      lines << line unless lines.include?(line)
    end

    def need(name)
      @fields[:needs] |= [name.to_s]
    end

    def called_stub(message)
      @fields[:stubbed] |= [message.to_s]
    end

    def will_read(tables)
      @fields[:read] |= tables
    end

    def will_write(table, inserting:)
      @fields[:writes] = true
      @fields[:written] |= [table.name]
      @fields[:writes_elsewhere] = true if table.elsewhere?
      return unless inserting

      @fields[:inserts][table.name] += 1
      @fields[:factory_inserts][table.name] += 1 if @run.factories.busy?
      @keys_before[table] ||= table.keys unless @run.example
    end

    # Shared set-up reads a shared object directly, without its reload or refind.
    def use_shared(source)
      @sources |= [source]
      @shared_uses[source] ||= Use.new(source.fields[:name], source.value, source: source) if @run.watches_all?
    end

    private

    def record_results(instance, known)
      @keys_before.each { |table, keys| @rows[table] = table.keys - keys }
      @fields[:uses] = @shared_uses.values.map(&:finish)
      return unless @run.watches_all? && @declaration.file

      added = (instance.instance_variables - known).grep_v(/\A@__/)
      @fields[:variables] = added.map(&:to_s)
      return @fields.merge!(Values.describe(@value)) if @declaration.name

      @variables = added.to_h { |name| [name.to_s, instance.instance_variable_get(name)] }
    end
  end
end
