# frozen_string_literal: true

# What the probes for RSpec and Minitest share.
module RegreenProbe
  # Runners give paths relative to this, and a test may move elsewhere.
  START_FOLDER = Dir.pwd

  class << self
    # @return [Report, nil] the report of the runner that is running in this process
    attr_accessor :report

    # @return [LineCoverage, nil]
    attr_accessor :coverage

    # @return [RSpecServer, nil]
    attr_accessor :server

    # Reads a file in which each field ends with a NUL byte.
    # @return [Array<Array(String, String)>]
    def read_pairs(path)
      fields = File.binread(path).split("\0", -1)[0...-1]
      fields.each { |field| field.force_encoding(Encoding::UTF_8) }.each_slice(2).to_a
    end
  end

  # Writes the events that docs/runners.md describes. While a report is open, runners that the tests start write no
  # report.
  class Report
    KEPT_AT_EACH_END = 8000
    ASKING_VARIABLES = %w[REGREEN_REPORTS GTEST_OUTPUT].freeze

    # @return [Boolean]
    def self.wanted?
      ENV.key?('REGREEN_REPORTS')
    end

    # @return [String]
    attr_reader :runner

    # @param runner [String]
    def initialize(runner)
      exit!(0) if ENV.fetch('REGREEN_ONLY_RUNNER', runner) != runner
      WATCHER.disable
      @runner = runner
      @taken = ASKING_VARIABLES.to_h { |name| [name, ENV.delete(name)] }
      # Bundler.with_unbundled_env would bring them back.
      ASKING_VARIABLES.each { |name| Bundler::ORIGINAL_ENV.delete(name) } if defined?(Bundler::ORIGINAL_ENV)
      begin_file
    end

    # Each run of a warm runner calls this again.
    def begin_file
      @selection = read_selection(ENV.fetch('REGREEN_SELECTION', ''))
      @stops_at_failure = ENV['REGREEN_STOP_AT_FAILURE'] == '1'
      @file = create_next_file(@taken['REGREEN_REPORTS'])
      emit(:start, runner: runner)
    end

    def selected?(selector)
      @selection.nil? || @selection.key?(selector)
    end

    def stops_at_failure?
      @stops_at_failure
    end

    # @param event [Symbol]
    # @param fields [Hash{Symbol => String, Symbol, Numeric, nil}]
    def emit(event, **fields)
      pairs = { event: event, **fields }.compact.map { |name, value| %("#{name}":#{encode(value)}) }
      @file.syswrite("{#{pairs.join(',')}}\n")
    end

    # @param identity [Hash{Symbol => String}]
    def begin_test(identity)
      emit(:begin, **identity)
      RegreenProbe.coverage&.begin_test
    end

    # @param identity [Hash{Symbol => String}]
    # @param result [Hash{Symbol => Object}]
    def end_test(identity, result)
      emit(:end, **identity, **result)
      RegreenProbe.coverage&.end_test(self, identity)
    end

    def finish
      RegreenProbe.coverage&.finish(self)
      # A few tests cannot meet SimpleCov's threshold, and it would fail the run at exit.
      SimpleCov.running = false if @selection && defined?(SimpleCov.running)
      emit(:finish)
      @file.close
      ENV.update(@taken.compact)
      RegreenProbe.report = nil
    end

    private

    # @return [Hash{String => String}, nil] each selected test's file, by its selector
    def read_selection(path)
      RegreenProbe.read_pairs(path).to_h(&:reverse) unless path.empty?
    end

    def create_next_file(folder, number = Dir.children(folder).size)
      File.new("#{folder}/#{number}.events", File::WRONLY | File::APPEND | File::CREAT | File::EXCL).binmode
    rescue Errno::EEXIST
      create_next_file(folder, number + 1)
    end

    def encode(value)
      return value.to_f.to_s if value.is_a?(Numeric)

      text = clip(value.to_s.b).force_encoding(Encoding::UTF_8).scrub
      %("#{text.gsub(/["\\\x00-\x1f]/) { |character| format('\u%04x', character.ord) }}")
    end

    def clip(bytes)
      return bytes if bytes.size <= 2 * KEPT_AT_EACH_END

      "#{bytes[0, KEPT_AT_EACH_END]} [...] #{bytes[-KEPT_AT_EACH_END..]}"
    end
  end
end
