# frozen_string_literal: true

require 'set'

module RegreenSpeedup
  # Turns accesses to files into those of a single cell, which stands for all the paths that a run writes or removes.
  class FileAccesses
    LABEL = 'the files that the tests write'
    FIELDS = { read: { reads: true }, list: { reads: true }, write: { own: true, changes: true },
               remove: { own: true, changes: true, resets: true, empties: true } }.freeze
    # Specs stub these methods.
    EXPAND = File.method(:expand_path)
    EXISTS = File.method(:exist?)

    def initialize
      @changed = Set.new
      @written = []
    end

    def begin_example
      @written = []
    end

    def note(accesses, kind, paths, own)
      Array(paths).each do |given|
        next unless given.is_a?(String) || given.respond_to?(:to_path)

        path = EXPAND.call(kind == :list ? given.to_s[/\A[^*?{\[]*/] : given)
        next if path.start_with?('/dev/')

        accesses.record(LABEL, path: path, lists: kind == :list, own: own, differs: @written.any?, **FIELDS[kind])
        @changed << path if FIELDS[kind][:changes]
        @written << path if kind == :write
      end
    rescue ArgumentError
      nil # no valid path, as the call itself will say
    end

    def end_example(accesses)
      accesses.record(LABEL, at: 0, leaves: true) if @written.any?(&EXISTS)
    end

    # Takes the path out of an access.
    # @return [Boolean] false for a file that nothing changes
    def keep?(access)
      path, lists = %i[path lists].map { |field| access.delete(field) }
      path.nil? || @changed.any? { |changed| within?(path, changed) || (lists && within?(changed, path)) }
    end

    private

    def within?(path, folder)
      path == folder || path.start_with?("#{folder}/")
    end
  end
end
