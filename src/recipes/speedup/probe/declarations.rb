# frozen_string_literal: true

module RegreenSpeedup
  # Where each let of each group is written. RSpec itself keeps only the methods.
  module Declarations
    Declaration = Struct.new(:kind, :name, :group, :file, :line, :shared)

    # Specs stub this method.
    IS_FILE = File.method(:file?)

    @by_group = {}.compare_by_identity

    class << self
      # @return [Declaration]
      def add(group, name, block, shared:)
        id = group.metadata&.fetch(:scoped_id, nil)
        (@by_group[group] ||= {})[name.to_sym] = Declaration.new('let', name.to_s, id, *place_of(block), shared)
      end

      # @return [Declaration]
      def of_hook(block, kind = 'hook')
        Declaration.new(kind, nil, nil, *place_of(block))
      end

      # @return [Array<Declaration>] the innermost declaration, and then those that it overrides
      def of_name(name, instance)
        instance.singleton_class.ancestors.filter_map { |group| @by_group.dig(group, name.to_sym) }
      end

      # @return [Array<Declaration>]
      def all
        @by_group.values.flat_map(&:values)
      end

      # @return [String, nil] the path from the project's root, or nil for a file in a gem or outside the project
      def project_path(path)
        (@paths ||= {}).fetch(path) do
          full = File.expand_path(path.to_s, RegreenProbe::START_FOLDER)
          inside = full.start_with?(root) && IS_FILE.call(full) && !full[root.size..].match?(%r{(\A|/)gems/[^/]+-\d})
          @paths[path] = inside ? full[root.size..] : nil
        end
      end

      def own?(path)
        !project_path(path).nil?
      end

      private

      def root
        @root ||= ENV.fetch('REGREEN_ROOT').sub(%r{/?\z}, '/')
      end

      def place_of(block)
        path, line = block&.source_location
        [project_path(path), line]
      end
    end
  end
end
