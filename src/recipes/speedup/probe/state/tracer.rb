# frozen_string_literal: true

require_relative 'accesses'
require_relative 'calls'
require_relative 'cells'
require_relative 'file_accesses'
require_relative 'known_methods'
require_relative 'outside'
require_relative 'project_code'

module RegreenSpeedup
  # Traces what examples and their hooks read and write beyond the database, and the project's lines that they run.
  class Tracer
    CONNECTIONS = 'a socket or another process'

    def initialize(run)
      require 'stringio' # only now, since Bundler had yet to choose its version
      @run = run
      @cells = Cells.new
      @methods = KnownMethods.new
      @calls = Calls.new(@cells, @methods)
      @files = FileAccesses.new
      @pauses = 1 # only examples are traced
      @examples = []
      trace_calls
      watch_outside
      trace_lines
    end

    def begin_example
      @calls.accesses = @accesses = Accesses.new(@cells)
      @files.begin_example
      @pauses = 0
      begin_segment
    end

    # @return [Array<Hash>] the example's accesses, from which `finish` removes those that say nothing
    def end_example
      @pauses = 1
      @files.end_example(@accesses)
      @accesses.finish.tap { |accesses| @examples << accesses }
    end

    def begin_segment
      step = @run.step
      context = { at: @run.tick, step: step&.id, measures: @run.example&.expectations&.measuring? || nil }.compact
      unobserved { @accesses.begin_segment(context, is_hook: step.nil? || step.declaration.kind == 'hook') }
    end

    def note_work
      @accesses&.note_work
    end

    def pause(change = 1)
      @pauses += change
    end

    # Keeps only the accesses to cells that change, and not as caches do.
    def finish
      @examples.each { |accesses| accesses.select! { |access| @files.keep?(access) } }
      labels = labels_of_changing_cells
      @examples.each do |accesses|
        accesses.select! { |access| labels.include?(access[:cell]) }
        accesses.each { |access| %i[source fills].each { |field| access.delete(field) } }.uniq!
      end
    end

    private

    # A library that sets a variable once is setting itself up.
    def labels_of_changing_cells
      changes = @examples.flatten.select { |access| access[:resets] || (access[:changes] && !access[:fills]) }
      by_cell = changes.group_by { |access| access[:source] || access[:cell] }.values
      by_cell.select { |all| all.size > 1 || all.first[:own] }.to_set { |all| all.first[:cell] }
    end

    def unobserved
      return unless @pauses.zero?

      begin
        @pauses += 1
        yield
      ensure
        @pauses -= 1
      end
    end

    def trace_calls
      TracePoint.trace(:call) { |point| @calls.ruby_call(point) if @pauses.zero? }
      TracePoint.trace(:c_call) { |point| @calls.native_call(point) if @pauses.zero? }
      # A class that is loaded on first use sets much state, and does so only once.
      TracePoint.trace(:class) { pause }
      TracePoint.trace(:end) do |point|
        @cells.constants.add_those_of(point.self)
        pause(-1)
      end
    end

    def trace_lines
      ProjectCode.trace_lines do |point, path, named|
        next unless @pauses.zero?

        @run.step&.ran(path, point.lineno)
        named&.each { |name, kind| @calls.note_on_line(name, kind, point) }
      end
    end

    def watch_outside
      Outside.watch_files do |kind, path, from|
        observe(from) do
          @files.note(@accesses, kind, path, Declarations.own?(from))
        end
      end
      Outside.watch_keys do |kind, store, key, from|
        observe(from) { (key.is_a?(Hash) ? key.keys : [key]).each { |one| note_key(kind, store, one, from) } }
      end
      Outside.watch_connections do |from|
        observe(from) do
          @accesses.record(CONNECTIONS, own: true, opaque: true, reads: true, resets: true, empties: true)
        end
      end
    end

    # The tracer's own calls come here too.
    def observe(caller_path, &block)
      unobserved { block.call unless @methods.tool?(caller_path) }
    end

    def note_key(kind, store, key, caller_path)
      @accesses.note(@cells.keyed(store, key), kind == :write ? :overwrite : :name, own: Declarations.own?(caller_path))
    end
  end
end
