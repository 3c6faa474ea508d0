# frozen_string_literal: true

require_relative 'state/outside'

module RegreenSpeedup
  # What a suite does that a remedy would spoil without failing any example.
  class SuiteHazards
    READING = %i[each_line gets read readlines string].freeze
    VERBOSE_LEVELS = %i[debug info].freeze

    # @param loggers [Array<Logger>]
    def initialize(loggers)
      @loggers = loggers.flat_map { |logger| [logger, *(logger.broadcasts if logger.respond_to?(:broadcasts))] }
      @devices = devices
      watch_log
      ActiveSupport::Notifications.subscribe('sql.active_record') { |*, event| note_sql(event) } if
        defined?(ActiveRecord::Base)
    end

    def during_example
      @is_in_example = true
      yield
    ensure
      @is_in_example = false
    end

    # An example may have put a device or a mock of its own in the log's place.
    def note_expectation
      mocked = @loggers.product(VERBOSE_LEVELS).any? { |logger, level| logger.singleton_methods(false).include?(level) }
      @reads_log = true if mocked || devices != @devices
    end

    def fields
      { reads_log: @reads_log, commits_outside_examples: @commits_outside_examples }.compact
    end

    private

    def devices
      all = @loggers.flat_map { |logger| logger.respond_to?(:broadcasts) ? logger.broadcasts : logger }
      all.filter_map { |logger| logger.instance_variable_get(:@logdev)&.dev }
    end

    def watch_log
      note = -> { @reads_log = true }
      paths = @devices.grep(File).map { |file| File.expand_path(file.path) }
      Outside.watch_files { |kind, path, _| note.call if kind == :read && paths.include?(File.expand_path(path.to_s)) }
      @devices.product(READING).each do |device, name|
        device.define_singleton_method(name) { |*arguments, &block| note.call && super(*arguments, &block) }
      end
    end

    # Only emptying the tables removes such a row.
    def note_sql(event)
      return if @is_in_example || !event[:sql].to_s.b.match?(/\A\s*INSERT\b/i)

      connection = event[:connection] || ActiveRecord::Base.connection
      own_transactions = connection.current_transaction.joinable? ? 1 : 0 # as `create` opens
      @commits_outside_examples = true if connection.open_transactions <= own_transactions
    end
  end
end
