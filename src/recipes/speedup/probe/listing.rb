# frozen_string_literal: true

module RegreenSpeedup
  # The fields reported for every group and example, at any level of detail.
  module Listing
    class << self
      def place_of(metadata)
        path, line = metadata[:block]&.source_location
        { id: metadata[:scoped_id], file: Declarations.project_path(path), line: line }.compact
      end

      def of(example)
        { **place_of(example.metadata), title: Values.text(example.full_description).strip }
      end

      def outcome(example)
        { outcome: example.execution_result.status.to_s, message: Values.failure(example.exception) }
      end
    end
  end
end
