# frozen_string_literal: true

require 'set'
require_relative 'expectations'

module RegreenSpeedup
  # What one example does: its steps, the values that it uses, its expectations and its queries.
  class Example
    # @return [Hash{Symbol => Object}] for each kind of mock that has been set, the name of the last such mock
    attr_reader :mocks

    # @return [Set<Step>] the shared steps that the example has asked for so far
    attr_reader :asked

    attr_reader :queries, :expectations

    def initialize(run, example, instance)
      @run = run
      @example = example
      @instance = instance
      @steps, @arounds, @associations = Array.new(3) { [] }
      @mocks, @uses = Array.new(2) { {} }
      @asked = Set.new
      @queries = Queries.new(run, self)
      @expectations = Expectations.new(run)
      @transactions = run.database.open_transactions
      run.shared.each { |step| step.variables.each { |name, value| use(name, value, source: step) } }
    end

    def surrounded_by(hook)
      @arounds << hook.to_h.compact if hook.file
    end

    def run_hook(hook, &block)
      unsaved = @uses.values.select(&:unsaved?)
      step = new_step(hook)
      step.perform(@instance, &block)
      step.variables.each { |name, value| use(name, value, source: step) }
      first_used = @uses.values.select { |use| use.made_unsaved_after?(step) }
      step.fields[:saves] = (unsaved | first_used).reject(&:unsaved?).map(&:name)
    end

    def begin_body
      @is_isolated = @run.database.open_transactions > @transactions
      @body = new_step(Declarations.of_hook(@example.metadata[:block], 'body')).tap(&:start)
    end

    def end_body
      @body&.stop
      @uses.each_value { |use| use.note_references(@uses.values) }
      @rows = @run.database.rows(@queries.written) if @run.watches_all? && !@example.exception
    end

    def evaluate(name, &block)
      overridden = @run.steps.count { |step| step.fields[:name] == name.to_s }
      declaration = Declarations.of_name(name, @instance)[overridden]
      return yield unless declaration

      source = @run.shared_step(declaration)
      source ? receive(source, &block) : make(declaration, &block)
    end

    # Records that a factory makes an associated record.
    # @param is_plain [Boolean] whether any record from the factory would do
    def associate(factory, is_plain)
      fields = { kind: 'association', name: factory.to_s, id: @run.tick, parent: @run.step&.id, is_plain: is_plain,
                 clock: Clock.fake_time, **circumstances }
      before = counts
      @run.tracer&.begin_segment
      yield
    ensure
      creates, sql = counts.zip(before).map { |now, was| now - was }
      @associations << fields.merge(ended: @run.tick, creates: creates, sql: sql).compact
      @run.tracer&.begin_segment
    end

    # Rails takes fixtures as loaded even after the transaction that they were loaded in is rolled back.
    def note_fixtures
      @loses_fixtures = @transactions.positive?
    end

    def finish
      { steps: @steps.map(&:fields), uses: @uses.values.map(&:finish), checks: @expectations.checks, arounds: @arounds,
        associations: @associations, is_isolated: @is_isolated, loses_fixtures: @loses_fixtures, rows: @rows,
        **@queries.fields }.compact
    end

    private

    def counts
      [@run.factories.creates, @run.database.statements]
    end

    def circumstances
      { acting: @expectations.acting?, after_stub: @mocks.key?(:stub), after_expectation: @mocks.key?(:expectation) }
    end

    def new_step(declaration)
      step = Step.new(@run, declaration, **circumstances, forced_at: lines_in_outermost_step)
      step.called_stub(@mocks[:constant]) if @mocks.key?(:constant)
      @steps << step
      step
    end

    def lines_in_outermost_step
      file = @run.steps.first&.declaration&.file
      file ? caller_locations.select { |frame| Declarations.project_path(frame.path) == file }.map(&:lineno) : []
    end

    def make(declaration, &block)
      step = new_step(declaration)
      step.perform(@instance, &block).tap { |value| use(declaration.name, value, source: step) }
    end

    def receive(source)
      ask_for(source)
      stored = Use::Stored.new(source) if @run.watches_all?
      yield.tap { |value| use(source.fields[:name], value, source: source, stored: stored) }
    end

    def ask_for(source)
      source.sources.each { |inner| ask_for(inner) } if @asked.add?(source)
    end

    def use(name, value, **origin)
      @uses[name] = Use.new(name, value, tick: @run.tick, **origin) if @run.watches_all?
    end
  end
end
