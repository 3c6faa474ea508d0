# frozen_string_literal: true

require_relative 'project_code'

module RegreenProbe
  # Records which of the project's lines each test runs. Ruby's Coverage module can have only one user, which may be
  # SimpleCov, so this uses TracePoint.
  class LineCoverage
    MAIN = TOPLEVEL_BINDING.receiver
    # Keeps an event's text below the length at which a report clips it.
    LINES_IN_AN_EVENT = 1000

    def initialize(root)
      @current = @outside_tests = new_table
      @class_depth = 0
      @traces = []
      ProjectCode.watch(root) { |path, code| @traces << trace(path, code) }
      # Minitest's threads and Rails' processes would mix up or lose the lines of parallel tests.
      ENV.update('MT_CPU' => '1', 'PARALLEL_WORKERS' => '1')
    end

    def begin_test
      @current = new_table
    end

    # @param test [Hash{Symbol => String}] its identity
    def end_test(report, test)
      lines = @current
      @current = @outside_tests
      emit(report, lines, **test.slice(:file, :title)) unless lines.equal?(@outside_tests)
    end

    def finish(report)
      report.emit(:coverage) # says that coverage was measured, even if no line ran
      emit(report, @outside_tests)
      @outside_tests.clear
    end

    private

    def new_table
      Hash.new { |table, path| table[path] = {} }
    end

    # A method without `end` has no line event, so its call counts as running its first line.
    def trace(path, code)
      ProjectCode.trace(code, :line, :call, :class, :end) do |point|
        case point.event
        when :class then @class_depth += 1
        when :end then @class_depth -= 1
        else record(path, point)
        end
      end
    end

    def record(path, point)
      @current[path][point.lineno] = true
      # A file that one test happens to load first is then used by every later test.
      @outside_tests[path][point.lineno] = true if loading?(point)
    end

    def loading?(point)
      @class_depth.positive? || (MAIN.equal?(point.self) && !point.method_id)
    end

    def emit(report, table, **test)
      table.to_a.each do |path, lines|
        lines.keys.each_slice(LINES_IN_AN_EVENT) do |numbers|
          report.emit(:coverage, **test, source: path, lines: numbers.join(','))
        end
      end
    end
  end
end
