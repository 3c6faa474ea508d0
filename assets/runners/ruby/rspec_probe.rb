# frozen_string_literal: true

module RegreenProbe
  # Prepended to RSpec::Core::Runner, whose run covers the loading of the project's files.
  module RSpecRunner
    def run(*)
      require ENV.delete('REGREEN_OBSERVER') if ENV.key?('REGREEN_OBSERVER')
      return super unless Report.wanted?

      RegreenProbe.server&.attach(ENV.delete('REGREEN_SERVER'))
      RegreenProbe.report = Report.new('rspec')
      RSpec::Core::Reporter.prepend(RSpecReporter)
      RSpec::Core::FilterManager.prepend(RSpecFilter)
      super.tap { RegreenProbe.report.finish }
    end
  end

  # Prepended to RSpec::Core::Reporter. Adding a formatter instead would displace the default one.
  module RSpecReporter
    def example_started(example)
      RegreenProbe.report&.begin_test(RSpecExample.new(example).identity)
      super
    end

    def example_finished(example)
      observed = RSpecExample.new(example)
      RegreenProbe.report&.end_test(observed.identity, observed.result)
      super
    end

    def notify_non_example_exception(exception, context)
      file = context[/while loading (.+\.rb)/i, 1]
      RegreenProbe.report&.emit(:refused, message: "#{file} does not exist; correct the path") if absent_spec?(file)
      message = [context, "#{exception.class}: #{exception.message}", *exception.backtrace].map(&:b).join("\n")
      RegreenProbe.report&.emit(:error, file: file && File.expand_path(file), message: message)
      super
    end

    def fail_fast_limit_met?
      RegreenProbe.report&.stops_at_failure? && failed_examples.any?
    end

    private

    def absent_spec?(file)
      file && !File.exist?(file) && RSpec.configuration.files_to_run.include?(File.expand_path(file))
    end
  end

  # Prepended to RSpec::Core::FilterManager.
  module RSpecFilter
    def prune(examples)
      report = RegreenProbe.report
      kept = super
      kept = kept.select { |example| report.selected?(example.id) } if report
      report&.emit(:filtered) if kept.size < examples.size
      kept
    end
  end

  # What the report says about one example.
  class RSpecExample
    OUTCOMES = { passed: :passed, failed: :failed, pending: :skipped }.freeze

    # @param example [RSpec::Core::Example]
    def initialize(example)
      @example = example
    end

    # @return [Hash{Symbol => String}]
    def identity
      file = File.expand_path(@example.metadata[:rerun_file_path], START_FOLDER)
      { key: @example.id, file: file, title: title, name: name_of(@example), selector: @example.id }
    end

    # @return [Hash{Symbol => Object}]
    def result
      result = @example.execution_result
      message = result.status == :failed ? failure : result.pending_message
      { outcome: OUTCOMES.fetch(result.status), seconds: result.run_time, message: message }
    end

    private

    def name_of(example)
      example.metadata[:description_args].first.to_s
    end

    def title
      group = @example.example_group
      return "#{group.metadata[:full_description]} #{name_of(@example)}" unless name_of(@example).empty?

      place = group.examples.select { |sibling| name_of(sibling).empty? }.index(@example)
      "#{group.metadata[:full_description]} (unnamed #{place.to_i + 1})"
    end

    def failure
      notification = RSpec::Core::Notifications::ExampleNotification.for(@example)
      notification.fully_formatted_lines(nil, RSpec::Core::Notifications::NullColorizer).drop(2).join("\n")
    end
  end
end
