# frozen_string_literal: true

module RegreenSpeedup
  # Does once, before forking, the work that Rails and other libraries leave until first use.
  module WarmUp
    RECORD = "#{__dir__}/loaded"

    class << self
      # In a fork: notes the classes that the examples load.
      def record
        names = []
        TracePoint.trace(:end) { |point| names << Values.name_of(point.self) }
        -> { File.write(RECORD, (recorded | names.compact.grep_v(/\A(#|RSpec::ExampleGroups)/)).join("\n")) }
      end

      # Between forks. Only autoloading is repeated, since an example may `require` a file for its effects.
      def perform
        names = recorded - (@loaded ||= [])
        @loaded += names
        names.each { |name| attempt { Object.const_get(name) } }
        load_models if defined?(ActiveRecord::Base) && names.any?
      end

      def load_translations
        attempt { I18n.backend.eager_load! } if defined?(I18n.backend) && (defined?(Faker) || defined?(Rails))
      end

      private

      def recorded
        File.exist?(RECORD) ? File.readlines(RECORD, chomp: true) : []
      end

      # A fork must not inherit a connection that the application did not open itself.
      def load_models
        was_connected = ActiveRecord::Base.connected?
        ActiveRecord::Base.descendants.each do |model|
          attempt do
            model.define_attribute_methods if model.table_exists?
          end
        end
        attempt { ActiveRecord::Base.connection_pool.disconnect! } unless was_connected
      end

      def attempt
        yield
      rescue ScriptError, StandardError
        nil # the fork will do it, and report any error
      end
    end
  end
end
