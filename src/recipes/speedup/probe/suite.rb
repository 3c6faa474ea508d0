# frozen_string_literal: true

# Loaded as RSpec starts. It observes a plain run of many specs, for the remedies among the settings.

require_relative 'suite_costs'
require_relative 'suite_hazards'
require_relative 'values'

module RegreenSpeedup
  # One such run, and its report.
  module Suite
    @seconds_by_file = Hash.new(0)
    @seen = Hash.new { |by_example, id| by_example[id] = +'' }

    class << self
      def start
        return if @costs

        @costs = SuiteCosts.new
        @hazards = SuiteHazards.new(@costs.loggers.values)
      end

      def run_example(example, &block)
        @costs.patch_libraries
        @example = example.id
        srand(example.id.sum) # so that random data takes the same branches in each run
        started = Clock.now
        @hazards.during_example(&block)
      ensure
        file = Declarations.project_path(example.metadata[:rerun_file_path])
        @seconds_by_file[file] += Clock.now - started if file && started
      end

      # An expectation that a log lacks some text passes on an empty log too.
      def note_expectation(actual)
        @hazards&.note_expectation
        is_empty = Values.kind?(actual, NilClass) || (Values.kind?(actual, String, Array, Hash) && actual.empty?)
        @seen[@example] << (is_empty ? '0' : '1') if @example
      end

      def write_report
        require 'json'
        fields = { seconds_by_file: @seconds_by_file, seen: @seen, **@costs&.fields.to_h, **@hazards&.fields.to_h }
        File.binwrite("#{__dir__}/suite.json", JSON.generate(fields))
      end
    end

    # Prepended to RSpec::Core::Configuration.
    module Loading
      def load_spec_files
        super
        self.example_status_persistence_file_path = nil
        ordering_registry.register(:global, RSpec::Core::Ordering::Identity.new)
        return unless defined?(RSpec::Expectations)

        RSpec::Expectations::PositiveExpectationHandler.singleton_class.prepend(Expecting)
        RSpec::Expectations::NegativeExpectationHandler.singleton_class.prepend(Expecting)
      end
    end

    # Prepended to RSpec::Core::Example.
    module Running
      def run(*)
        Suite.run_example(self) { super }
      end
    end

    # Prepended to RSpec::Core::Reporter.
    module Reporting
      def example_group_started(group)
        Suite.start
        super
      end

      def finish
        Suite.write_report
        super
      end
    end

    # Prepended to the singleton classes of the handlers of `to` and `not_to`.
    module Expecting
      def handle_matcher(actual, *)
        Suite.note_expectation(actual)
        super
      end
    end

    RSpec::Core::Configuration.prepend(Loading)
    RSpec::Core::Example.prepend(Running)
    RSpec::Core::Reporter.prepend(Reporting)
  end
end
