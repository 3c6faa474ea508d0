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

      def structure(groups, shared)
        { groups: groups.map { |group| place_of(group.metadata) }, shared: shared.map(&:fields),
          declarations: Declarations.all.map { |declaration| declaration.to_h.compact } }
      end

      def libraries
        recipes = 'test_prof/recipes/rspec'
        { has_let_it_be: defined?(TestProf::LetItBe) ? true : false,
          has_factory_default: $LOADED_FEATURES.any? { |path| path.end_with?("#{recipes}/factory_default.rb") },
          shares_fixtures: setting('TestProf::BeforeAll', :setup_fixtures),
          has_test_prof: Gem.find_files("#{recipes}/let_it_be").any?,
          has_cleaner: defined?(DatabaseCleaner) ? true : false }
      end

      private

      def setting(recipe, name)
        config = Object.const_get(recipe).config if Object.const_defined?(recipe)
        config.public_send(name) if config.respond_to?(name)
      end

      def default_refresh(metadata)
        modifiers = setting('TestProf::LetItBe', :default_modifiers).to_h.merge(metadata[:let_it_be_modifiers] || {})
        %i[refind reload].find { |name| modifiers[name] } || :none
      end
    end
  end
end
