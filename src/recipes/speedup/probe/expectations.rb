# frozen_string_literal: true

module RegreenSpeedup
  # The expectations of one example, and whether it is within the block of one.
  class Expectations
    # @return [Array<Hash>]
    attr_reader :checks

    def initialize(run)
      @run = run
      @checks = []
    end

    # Records an expectation, and yields the value to pass to the matcher.
    def check(actual, matcher, queries)
      frame = caller_locations.find { |location| Declarations.own?(location.path) }
      fields = { id: @run.tick, file: Declarations.project_path(frame&.path), line: frame&.lineno,
                 matcher: Values.class_of(matcher).to_s, seen: Values.summary(actual), stored: Values.stored?(actual) }
      @checks << fields.compact
      return queries.checking(@checks.last, actual) { yield(actual) } unless action?(actual, matcher)

      measuring(matcher) { queries.checking(@checks.last, actual) { yield(track_action(actual)) } }
    end

    def acting?
      @acting
    end

    def stop_acting
      @acting = false
    end

    # Whether a library's matcher, such as have_enqueued_job, is looking at what its block has added.
    def measuring?
      @measuring && !@acting
    end

    private

    # Whether this is `expect { }` with a block matcher. With other matchers, a proc is an ordinary value.
    def action?(actual, matcher)
      Values.kind?(actual, Proc) && matcher.respond_to?(:supports_block_expectations?) &&
        matcher.supports_block_expectations?
    end

    # RSpec's own `change` may compare more than what was added.
    def measuring(matcher)
      @measuring = !Values.class_of(matcher).to_s.start_with?('RSpec::Matchers::')
      @run.tracer&.begin_segment
      yield
    ensure
      @measuring = false
      @run.tracer&.begin_segment
    end

    # Wraps the block to track when it runs. Yield matchers inspect a block's parameters, so a block with parameters is
    # not wrapped, and counts as running throughout.
    def track_action(block)
      return block.tap { @acting = true } unless block.arity.zero?

      proc do
        was_acting = @acting
        @acting = true
        @run.tracer&.begin_segment
        block.call
      ensure
        @acting = was_acting
        @run.tracer&.begin_segment
      end
    end
  end
end
