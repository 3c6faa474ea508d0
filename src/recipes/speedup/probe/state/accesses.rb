# frozen_string_literal: true

require 'set'

module RegreenSpeedup
  # What one example does to cells, in segments. A segment ends whenever a step, an action or a matcher starts or ends.
  class Accesses
    # What one segment does to one cell. trace.h describes the fields that are reported.
    Access = Struct.new(:before, :differs, :is_collection, :own, :named, :used, :reads, :overwritten, :resets) do
      def use(kind)
        self.used = true
        case kind
        when :name, :read then self.reads ||= !overwritten
        when :remove then self.resets ||= !reads
        when :overwrite then self.overwritten = self.resets = true
        end
      end
    end

    # @return [Hash] the fields that the accesses of the current segment share
    attr_reader :context

    def initialize(cells)
      @cells = cells
      @recorded = []
      @initial = {}.compare_by_identity # the signatures that changed cells had as the example began
      @open = {}.compare_by_identity
    end

    def begin_segment(context, is_hook: false)
      @open.each { |cell, access| close(cell, access) }
      @open = {}.compare_by_identity
      @context = context
      @is_hook = is_hook
      @is_busy = false
    end

    # Factories and queries make libraries set and restore much state, which is no reset.
    def note_work
      @is_busy = true
    end

    # @param kind [Symbol] :read, :add, :remove or :overwrite, or :name for the variable that holds the cell's value
    # @param own [Boolean] whether the project's code, and not a library's, makes the access
    def note(cell, kind, own:)
      access = access_to(cell)
      access.own ||= own
      # What happens to a collection shows in the calls that follow.
      return access.named ||= own if kind == :name && access.is_collection

      access.use(kind)
    end

    # For what cannot be looked at, such as a file or a server.
    def record(label, **fields)
      @recorded << { cell: label, **@context, **fields }
    end

    # @return [Array<Hash>]
    def finish
      begin_segment({})
      note_untraced_changes
      @initial.each { |cell, signature| record(cell.label, at: 0, leaves: true) unless cell.signature.eql?(signature) }
      @recorded
    end

    private

    def access_to(cell)
      @open[cell] ||= begin
        signature = look_at(cell)
        Access.new(signature, @initial.key?(cell) && !@initial[cell].eql?(signature),
                   @cells.collections.key?(cell.value))
      end
    end

    # A cell that is no longer as it was last seen has been changed in some other way, such as by class_variable_set.
    # So it may have been changed before it was read, too.
    def note_untraced_changes
      @recorded.group_by { |access| access[:source] }.each do |cell, accesses|
        next if cell.nil? || cell.signature.eql?(cell.last_signature)

        accesses.each { |access| access[:differs] = true }
        record(cell.label, source: cell, at: 0, changes: true, own: accesses.any? { |access| access[:own] })
      end
    end

    # @return [Object] the cell's signature
    def look_at(cell)
      value = cell.value
      signature = Cell.signature_of(value)
      @cells.follow(cell, value) if signature.nil? || !signature.eql?(cell.last_signature)
      cell.last_signature = signature
    end

    def close(cell, access)
      after = look_at(cell)
      changes = !after.eql?(access.before)
      @initial[cell] = access.before if changes && !@initial.key?(cell)
      fields = { reads: access.reads, names: access.named && !access.used, differs: access.differs, changes: changes,
                 fills: changes && fills?(access, after), own: access.own, **resets_of(cell, access, after) }
      fields.select! { |_, value| value }
      record(cell.label, source: cell, **fields) if (fields.keys - %i[own differs]).any?
    end

    def resets_of(cell, access, after)
      return {} unless access.resets && (access.own || (@is_hook && !@is_busy))

      { resets: true, overwrites: access.overwritten,
        empties: after.nil? && Cell.collection?(cell.value) && !cell.per_request? }
    end

    # Whether the change is that of a cache: the segment found nothing, and added something.
    def fills?(access, after)
      access.reads && [*after].flatten.compact.size > [*access.before].flatten.compact.size
    end
  end
end
