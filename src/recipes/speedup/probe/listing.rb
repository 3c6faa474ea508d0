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
        { **place_of(example.metadata), title: Values.text(example.full_description).strip,
                                        loads_fixtures: Fixtures.of(example.example_group).any?,
                                        default_refresh: default_refresh(example.metadata) }
      end

      def outcome(example)
        { outcome: example.execution_result.status.to_s, message: Values.failure(example.exception) }
      end

      def libraries
        { has_let_it_be: defined?(TestProf::LetItBe) ? true : false,
          has_factory_default: $LOADED_FEATURES.any? { |path| path.end_with?('recipes/rspec/factory_default.rb') },
          shares_fixtures: defined?(TestProf::BeforeAll.config.setup_fixtures) && TestProf::BeforeAll.config.setup_fixtures,
          has_test_prof: Gem.find_files('test_prof/recipes/rspec/let_it_be').any?,
          has_cleaner: defined?(DatabaseCleaner) ? true : false }
      end

      private

      def default_refresh(metadata)
        modifiers = defined?(TestProf::LetItBe.config.default_modifiers) ? TestProf::LetItBe.config.default_modifiers : {}
        modifiers = modifiers.merge(metadata[:let_it_be_modifiers] || {})
        %i[refind reload].find { |name| modifiers[name] } || :none
      end
    end
  end
end
