# frozen_string_literal: true

require_relative 'queries'
require_relative 'table'

module RegreenSpeedup
  # Is notified before every SQL statement runs, and tracks the tables that the spec has written to.
  class Database
    IGNORED_NAMES = /\A(SCHEMA|CACHE|TRANSACTION|Fixtures? (Load|Insert|Delete))\z/.freeze
    WRITE = %r{\A(?:\s|/\*.*?\*/)*(?:(INSERT)(?:\s+\w+)*?\s+INTO|UPDATE|DELETE\s+FROM)\s+([\w"`.]+)}im.freeze

    attr_reader :statements

    def initialize(run)
      @run = run
      @tables = {}
      @leftovers = Hash.new(0)
    end

    def start_counting
      @statements ||= 0 # rubocop:disable Naming/MemoizedInstanceVariableName
    end

    def start(_event, _id, payload)
      @run.tracer&.pause
      @run.example&.note_fixtures if payload[:name]&.start_with?('Fixture')
      count(payload) if counts?(payload)
    end

    def finish(_event, _id, _payload)
      @run.example&.queries&.finish unless Table.querying?
      @run.tracer&.pause(-1)
    end

    # Since Rails 7.2 a transaction can be open before there is a connection to the database.
    def open_transactions
      defined?(ActiveRecord::Base) ? ActiveRecord::Base.connection_pool.connections.sum(&:open_transactions) : 0
    rescue ActiveRecord::ConnectionNotEstablished
      0
    end

    # @return [Array<Hash>] the rows that an example and its shared set-up have made, as they are now
    def rows(written)
      (written | @run.shared.flat_map { |step| step.rows.keys }).flat_map(&:new_rows)
    end

    # Counts the rows that no rollback has removed, and removes those of shared set-up, which would break the next run.
    def note_leftovers(shared)
      @tables.each_value { |table| @leftovers[table.name] = table.new_keys.size }
      shared.reverse_each { |step| step.rows.reverse_each { |table, keys| table.delete(keys & table.new_keys) } }
    end

    def fields
      { sql: @statements, leftovers: @leftovers.select { |_, count| count.positive? } }
    end

    private

    def count(payload)
      @statements += 1
      return if @run.counts_only?

      @run.tracer&.note_work
      @run.step&.count(:sql)
      sql = Values.text(payload[:sql], 1 << 20)
      table = will_write(sql, payload)
      @run.example&.queries&.start(sql, payload, table) if @run.watches_all?
    end

    def counts?(payload)
      @statements && !payload[:cached] && !IGNORED_NAMES.match?(payload[:name])
    end

    def will_write(sql, payload)
      inserting, name = WRITE.match(sql)&.captures
      return unless name

      connection = Table.connection_in(payload)
      table = @tables[[connection.pool, name]] ||= Table.new(connection, name.delete('"`'))
      @run.step&.will_write(table, inserting: inserting)
      table
    end
  end
end
