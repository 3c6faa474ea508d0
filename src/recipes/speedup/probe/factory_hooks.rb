# frozen_string_literal: true

module RegreenSpeedup
  # The patches that observe FactoryBot and Fabrication.
  module FactoryHooks
    def self.install
      Fabrication::Schematic::Definition.prepend(Fabricating) if defined?(Fabrication::Schematic::Definition)
      return unless defined?(FactoryBot::FactoryRunner)

      FactoryBot::FactoryRunner.prepend(Running)
      strategies = [FactoryBot::Strategy::Create, FactoryBot::Strategy::Build, FactoryBot::Strategy::Stub]
      strategies.each { |strategy| strategy.prepend(Associating) } if Run.current.tracer
    end

    # Prepended to FactoryBot::FactoryRunner.
    module Running
      def run(strategy = @strategy, &block)
        Run.current.factories.run(@name, strategy) { super(strategy, &block) }
      end
    end

    # Prepended to the strategies that TestProf's FactoryDefault patches.
    module Associating
      def association(runner)
        example = Run.current.example
        return super unless example

        name, strategy, *options = %i[@name @strategy @traits @overrides].map { |v| runner.instance_variable_get(v) }
        is_plain = strategy.to_s == 'create' && options.all?(&:empty?) && !is_a?(FactoryBot::Strategy::Stub)
        example.associate(name, is_plain) { super }
      end
    end

    # Prepended to Fabrication::Schematic::Definition.
    module Fabricating
      def fabricate(*)
        Run.current.factories.run(name, :create) { super }
      end

      def build(*)
        Run.current.factories.run(name, :build) { super }
      end
    end
  end
end
