# frozen_string_literal: true

require_relative 'database'
require_relative 'declarations'
require_relative 'example'
require_relative 'factories'
require_relative 'fixtures'
require_relative 'listing'
require_relative 'state/tracer'
require_relative 'step'

module RegreenSpeedup
  # One run of one spec file, and its report.
  class Run
    class << self
      # @return [Run, nil]
      attr_reader :current

      def start(request)
        @current = new(request)
      end
    end

    # @return [Array<Step>] the running steps, innermost last
    attr_reader :steps

    # @return [Array<Step>] the shared set-up whose rows are in the database now
    attr_reader :shared

    attr_reader :example, :database, :factories, :tracer
    attr_writer :uncompilable

    def initialize(request)
      @watch = request['watch']
      @only = request['only'].split
      @steps, @shared, @all_shared, @errors = Array.new(4) { [] }
      @examples = {}
      @database = Database.new(self)
      @factories = Factories.new(self)
      @ticks = @open_groups = 0
      @began = Clock.now
    end

    def counts_only?
      @watch == 'counts'
    end

    def watches_all?
      %w[all state].include?(@watch)
    end

    def start_tracing
      @tracer = Tracer.new(self)
    end

    def wants?(example)
      @only.empty? || @only.any? { |id| "#{example.metadata[:scoped_id]}:".start_with?("#{id}:") }
    end

    def step
      @steps.last
    end

    # @return [Integer] an increasing number that orders events
    def tick
      @ticks += 1
    end

    def list_examples
      @load_seconds = Clock.now - @began
      @groups = RSpec.world.example_groups.flat_map(&:descendants)
      @groups.flat_map(&:examples).each { |example| @examples[example] = Listing.of(example) }
    end

    def enter_group
      @start_clock ||= Clock.readings
      @open_groups += 1
      @database.start_counting
    end

    def begin_example(example, instance)
      @example = Example.new(self, example, instance) unless counts_only?
      @tracer&.begin_example
    end

    def finish_example(example)
      accesses = { accesses: @tracer&.end_example }.compact
      (@examples[example] ||= Listing.of(example)).merge!(Listing.outcome(example), accesses, @example&.finish || {})
      @example = nil
    end

    def within_group?
      @open_groups.positive?
    end

    def leave(group)
      @open_groups -= 1
      @shared.reject! { |step| step.fields[:group] == group.metadata[:scoped_id] }
      @elapsed = Clock.readings.zip(@start_clock).map { |now, start| now - start }
      @database.note_leftovers(@all_shared) if group.top_level?
    end

    # Runs a let_it_be or a hook of the whole group.
    def share(declaration, instance, &block)
      return yield if counts_only?

      shared = Step.new(self, declaration, group: instance.class.metadata[:scoped_id])
      [@shared, @all_shared].each { |list| list << shared }
      shared.perform(instance, &block)
    end

    def shared_step(declaration)
      @shared.find { |step| step.declaration.equal?(declaration) }
    end

    def read_while_sharing(name, instance)
      return if @example || !step

      step.need(name)
      source = shared_step(Declarations.of_name(name, instance).first)
      step.use_shared(source) if source
    end

    def mocked(kind, name)
      @steps.each { |step| step.fields[:sets_mocks] = true }
      @example&.mocks&.store(kind, name)
    end

    def note_error(exception)
      @errors << Values.failure(exception)
    end

    # @return [String]
    def report
      require 'json'
      @tracer&.finish
      JSON.generate({ error: @errors.join("\n"), seconds: @elapsed&.first, cpu_seconds: @elapsed&.last,
                      load_seconds: @load_seconds, uncompilable: @uncompilable, examples: @examples.values,
                      **@database.fields, **@factories.fields, **Listing.structure(@groups.to_a, @all_shared),
                      **Listing.libraries }.compact)
    end
  end
end
