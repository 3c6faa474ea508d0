# frozen_string_literal: true

require 'set'

module RegreenSpeedup
  # One example's statements: what they read and write, and whether they meet shared rows that it has not asked for.
  class Queries
    SOURCE = /\b(?:FROM|JOIN)\s+([\w"`.]+)/i.freeze
    BY_ID = /\bWHERE\b(?!.*\bOR\b).*\bid["`]? = /.freeze
    COUNT = /\ASELECT COUNT\(/.freeze

    # A backtrace has a method's first name, such as to_ary, and a spec may call it by an alias, such as to_a.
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
      @sightings = {}
    end

    def checking(check, actual)
      outer = [@check, @of_block]
      @check = check
      @of_block = Values.kind?(actual, Proc)
      yield
    ensure
      @check, @of_block = outer
      @example.stop_acting unless @of_block
    end

    def start(sql, payload, table)
      note_callers
      @check[:stored] = true if @check && !@run.factories.busy?
      @written |= [table] if table
      # A factory finds or makes what it needs. Whether it ends with the same record is seen from that record.
      return if @run.factories.busy?

      table ? watch_write(table, sql) : watch_read(sql, payload)
    end

    def finish
      @exposed&.each { |step, table, rows, sql| sight(step, table, sql) if table.content_of(step.rows[table]) != rows }
      @exposed = nil
    end

    def fields
      { read: @read.to_a, listed: @listed.to_a, written: @written.map(&:name), callers: @callers.to_a,
        sightings: @sightings.values }
    end

    private

    # The calls, in the lines of the steps under way, that have led to a statement.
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

      near = strangers.select { |_, table| names.include?(table.name) }
      near.each { |step, table| sight(step, table, sql) if table.bear_on?(step.rows[table], sql, payload[:binds].to_a) }
    end

    # Other rows add alike to the count before an act and to the one after it.
    def counts_a_change?(sql)
      @of_block && !@example.acting? && COUNT.match?(sql)
    end

    def watch_write(written, sql)
      return if sql.match?(/\AINSERT/i)

      exposed = strangers.select { |_, table| table.equal?(written) }
      @exposed = exposed.map { |step, table| [step, table, table.content_of(step.rows[table]), sql] }
    end

    def strangers
      pairs = (@run.shared - @example.asked.to_a).flat_map { |step| [step].product(step.rows.keys) }
      pairs.reject { |step, table| @sightings.key?([step, table, @run.step]) }
    end

    def sight(step, table, sql)
      sighting = { owner: step.id, table: table.name, during: @run.step&.id, sql: Values.text(sql, 300) }
      @sightings[[step, table, @run.step]] = sighting.compact
    end
  end
end
