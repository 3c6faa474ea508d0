# frozen_string_literal: true

module RegreenSpeedup
  # Tracks a table's new rows, starting just before the spec first writes to it.
  class Table
    MAX_ROWS = 200

    class << self
      def connection_in(payload)
        payload[:connection] || ActiveRecord::Base.connection
      end

      def querying?
        Thread.current[:regreen_querying]
      end
    end

    attr_reader :name

    def initialize(connection, name)
      @connection = connection
      @name = name
      @quoted = connection.quote_table_name(name)
      @key_columns = unobserved { connection.primary_keys(name).presence || connection.columns(name).map(&:name) } || []
      @initial_keys = keys
    end

    # Whether the table is on another connection, which before_all's transaction may not cover.
    def elsewhere?
      !@connection.pool.equal?(ActiveRecord::Base.connection_pool)
    end

    def keys
      query("SELECT #{key_list} FROM #{@quoted}")&.rows || []
    end

    def new_keys
      keys - @initial_keys
    end

    def new_rows
      condition = key_condition(new_keys.first(MAX_ROWS))
      found = query("SELECT * FROM #{@quoted} WHERE #{condition} ORDER BY #{key_list}").to_a
      found.map { |row| { table: @name, cells: Values.cells(row) } }
    end

    def content_of(keys)
      query("SELECT * FROM #{@quoted} WHERE #{key_condition(keys)} ORDER BY #{key_list}")&.rows
    end

    def delete(keys)
      return unless keys.any?

      unobserved { @connection.execute("DELETE FROM #{@quoted} WHERE #{key_condition(keys)}", 'SCHEMA') }
    end

    # Whether the rows with these keys affect a query's result. The query also runs on those rows alone, since an EXISTS
    # that other rows satisfy gives the same answer with or without them.
    def affects?(keys, sql, binds)
      conditions = [key_condition(keys), key_condition([]), "NOT (#{key_condition(keys)})", '1 = 1']
      answers = conditions.map { |condition| query(within(condition, sql), binds) }
      return true if answers.include?(nil) || @name.include?('.')

      alone, none, without, all = answers.map { |answer| answer.rows.tally }
      alone != none || without != all
    end

    private

    def key_list
      @key_columns.map { |column| @connection.quote_column_name(column) }.join(', ')
    end

    def key_condition(keys)
      return '1 = 0' if keys.empty?

      tuples = keys.map { |key| "(#{key.map { |value| @connection.quote(value) }.join(', ')})" }.join(', ')
      @key_columns.one? || !sqlite? ? "(#{key_list}) IN (#{tuples})" : "(#{key_list}) IN (VALUES #{tuples})"
    end

    # A common table expression of the table's own name hides the table from the whole query.
    def within(condition, sql)
      query = sql.match?(/\A\s*WITH\b/i) ? "SELECT * FROM (#{sql}) regreen" : sql
      "WITH #{@quoted} AS (SELECT * FROM #{'main.' if sqlite?}#{@quoted} WHERE #{condition}) #{query}"
    end

    def sqlite?
      @connection.adapter_name.match?(/sqlite/i)
    end

    # Query counters ignore statements named SCHEMA. Since Rails 7.1, exec_query also clears the query cache.
    def query(sql, binds = [])
      method = @connection.respond_to?(:internal_exec_query, true) ? :internal_exec_query : :exec_query
      unobserved { @connection.send(method, sql, 'SCHEMA', binds) }
    end

    # On PostgreSQL a failed statement aborts the spec's transaction, so use a savepoint.
    def unobserved
      Thread.current[:regreen_querying] = true
      guarded = @connection.adapter_name.match?(/postg/i) && @connection.transaction_open?
      @connection.execute('SAVEPOINT regreen', 'SCHEMA') if guarded
      yield.tap { @connection.execute('RELEASE SAVEPOINT regreen', 'SCHEMA') if guarded }
    rescue ActiveRecord::ActiveRecordError
      roll_back if guarded
      nil
    ensure
      Thread.current[:regreen_querying] = false
    end

    def roll_back
      @connection.execute('ROLLBACK TO SAVEPOINT regreen', 'SCHEMA')
    rescue ActiveRecord::ActiveRecordError
      nil # the spec's own statement had already aborted the transaction
    end
  end
end
