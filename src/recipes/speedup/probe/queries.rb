# frozen_string_literal: true

require 'set'

module RegreenSpeedup
  # One example's SQL statements: the tables that they read and write, and whether they access shared rows that the
  # example has not asked for.
  class Queries
    SOURCE = /\b(?:FROM|JOIN)\s+([\w"`.]+)/i.freeze
    BY_ID = /\bWHERE\b(?!.*\bOR\b).*\bid["`]? = /.freeze
    COUNT = /\ASELECT COUNT\(/.freeze

    # A backtrace shows a method's original name, such as to_ary, but a spec may call an alias, such as to_a.
    def self.names_of(method)
      relation = ActiveRecord::Relation
      @aliases ||= relation.instance_methods.group_by { |name| relation.instance_method(name).original_name.to_s }
      [method, *@aliases[method]]
    end

    # @return [Array<Table>]
    attr_reader :written

    def initialize(run, example)
      @run = run
      @example = example
      @written = []
      @read, @listed, @callers = Array.new(3) { Set.new }
      @shared_row_accesses = {}
    end

    def checking(check, actual)
      outer = [@check, @of_block]
      @check = check
      @of_block = Values.kind?(actual, Proc)
      yield
    ensure
      @check, @of_block = outer
      @example.expectations.stop_acting unless @of_block
    end

    def start(sql, payload, table)
      note_callers
      @check[:stored] = true if @check && !@run.factories.busy?
      @written |= [table] if table
      # Ignore a factory's own queries. The records that it returns are compared instead.
      return if @run.factories.busy?

      table ? watch_write(table, sql) : watch_read(sql, payload)
    end

    def finish
      @exposed&.each do |step, table, rows, sql|
        note_access(step, table, sql) if table.content_of(step.rows[table]) != rows
      end
      @exposed = nil
    end

    def fields
      { read: @read.to_a, listed: @listed.to_a, written: @written.map(&:name), callers: @callers.to_a,
        shared_row_accesses: @shared_row_accesses.values }
    end

    private

    # Records the calls in the running steps that led to this statement.
    def note_callers
      files = @run.steps.map { |step| step.declaration.file }
      caller_locations.each_cons(2) do |callee, frame|
        file = Declarations.project_path(frame.path)
        next unless file && files.include?(file)

        Queries.names_of(callee.base_label).each { |name| @callers << "#{file}:#{frame.lineno}:#{name}" }
      end
    end

    def watch_read(sql, payload)
      names = sql.scan(SOURCE).flatten.map { |name| name.delete('"`') }
      @read.merge(names)
      @run.step&.will_read(names)
      @listed.merge(names) unless BY_ID.match?(sql)
      return if counts_a_change?(sql)

      candidates = unrequested_tables.select { |_, table| names.include?(table.name) }
      binds = payload[:binds].to_a
      candidates.each { |step, table| note_access(step, table, sql) if table.affects?(step.rows[table], sql, binds) }
    end

    # Extra rows do not affect a `change` matcher, since they add equally to both counts.
    def counts_a_change?(sql)
      @of_block && !@example.expectations.acting? && COUNT.match?(sql)
    end

    def watch_write(written, sql)
      return if sql.match?(/\AINSERT/i)

      exposed = unrequested_tables.select { |_, table| table.equal?(written) }
      @exposed = exposed.map { |step, table| [step, table, table.content_of(step.rows[table]), sql] }
    end

    def unrequested_tables
      pairs = (@run.shared - @example.asked.to_a).flat_map { |step| [step].product(step.rows.keys) }
      pairs.reject { |step, table| @shared_row_accesses.key?([step, table, @run.step]) }
    end

    def note_access(step, table, sql)
      access = { owner: step.id, table: table.name, during: @run.step&.id, sql: Values.text(sql, 300) }
      @shared_row_accesses[[step, table, @run.step]] = access.compact
    end
  end
end
