# frozen_string_literal: true

module RegreenSpeedup
  # Rails loads a set of fixtures once in a process, and commits it. So the rows outlast a run, and CI starts without
  # them.
  module Fixtures
    class << self
      # @return [Array<String>] the sets that a group loads
      def of(group)
        group.respond_to?(:fixture_table_names) ? group.fixture_table_names.to_a : []
      end

      # Loading the fixtures would delete these rows too.
      def remove_rows_of(groups)
        sets = groups.select { |group| runs_examples?(group) }.flat_map { |group| in_own_tables(group) }.uniq
        return if sets.empty?

        ActiveRecord::Base.connection_pool.with_connection do |connection|
          tables = sets.map { |name| name.tr('/', '_') } & connection.tables
          connection.disable_referential_integrity do
            tables.each { |table| connection.execute("DELETE FROM #{connection.quote_table_name(table)}", 'SCHEMA') }
          end
        end
      end

      private

      def runs_examples?(group)
        group.filtered_examples.any? { |example| !example.skip }
      end

      def in_own_tables(group)
        of(group).reject { |name| group.fixture_class_names.key?(name) }
      end
    end
  end
end
