# frozen_string_literal: true

module RegreenProbe
  # Prepended to the Minitest module itself.
  module MinitestMain
    FILTERS = %i[filter include exclude].freeze # Minitest 6 renamed the first to the second
    FAIL_FAST = %w[-f --fail-fast].freeze

    # The tests run at exit, so the report starts here, before the project's code can end the process.
    def autorun
      RegreenProbe.report = Report.new('minitest') if Report.wanted?
      super
    end

    def run(arguments = [])
      RegreenProbe.report = Report.new('minitest') if Report.wanted?
      return super if RegreenProbe.report&.runner != 'minitest'

      Minitest::CompositeReporter.prepend(MinitestReporter)
      Minitest::Runnable.singleton_class.prepend(MinitestFilter)
      super(arguments - FAIL_FAST).tap { RegreenProbe.report&.finish }
    end

    # A filter has many spellings on the command line, so this looks at what Minitest made of them.
    def process_args(*)
      super.tap do |options|
        report = RegreenProbe.report
        report.emit(:filtered) if report&.runner == 'minitest' && options.values_at(*FILTERS).any?
      end
    end
  end

  # Prepended to Minitest::CompositeReporter, which passes each result on to the project's reporters.
  module MinitestReporter
    def prerecord(suite, method)
      RegreenProbe.report&.begin_test(MinitestCase.identity(suite.name, method, MinitestCase.file(suite, method)))
      super
    end

    def record(result)
      identity = MinitestCase.identity(result.klass, result.name, result.source_location.first)
      RegreenProbe.report&.end_test(identity, MinitestCase.result(result))
      super.tap { stop_if_failed(result) }
    end

    private

    # Minitest ends a run in good order on an interrupt, but only in the main thread.
    def stop_if_failed(result)
      return if result.passed? || result.skipped? || Thread.current != Thread.main

      raise Interrupt if RegreenProbe.report&.stops_at_failure?
    end
  end

  # Prepended to the class side of Minitest::Runnable.
  module MinitestFilter
    def methods_matching(pattern)
      report = RegreenProbe.report
      report ? super.select { |method| report.selected?("#{name}##{method}") } : super
    end
  end

  # What the report says about one test.
  module MinitestCase
    module_function

    # @param suite [Class, #name] only a name, where Rails runs the test in another process
    # @return [String, nil]
    def file(suite, method)
      suite.instance_method(method).source_location&.first if suite.is_a?(Class)
    end

    # @return [Hash{Symbol => String}]
    def identity(suite_name, method, file)
      name = method.sub(/\Atest_\d{4}_/, '') # the spec style numbers its tests
      selector = "#{suite_name}##{method}"
      { key: selector, file: file && File.expand_path(file, START_FOLDER), title: "#{suite_name}##{name}",
        name: name, selector: selector }
    end

    # @param result [Minitest::Result]
    # @return [Hash{Symbol => Object}]
    def result(result)
      return { outcome: :passed, seconds: result.time } if result.passed?
      return { outcome: :skipped, seconds: result.time, message: result.failure.message } if result.skipped?

      { outcome: :failed, seconds: result.time, message: result.to_s }
    end
  end
end
