# frozen_string_literal: true

require_relative 'state/outside'

module RegreenSpeedup
  # Switches on one of the mutants that regreen has written into the project's files.
  module Mutants
    class << self
      # A mutant may take a branch that the tests have always avoided, such as a call to a real service.
      # @param refused [Array<String>] what the original does not need: 'connections', 'files' or both
      def switch_on(id, refused)
        $regreen_mutant = id # rubocop:disable Style/GlobalVars -- a global can be read from any scope
        methods = KnownMethods.new
        Outside.watch_connections { |from| refuse('connect') unless methods.tool?(from) } if
          refused.include?('connections')
        return unless refused.include?('files')

        Outside.watch_files do |kind, _, from|
          refuse('change a file') if %i[write remove].include?(kind) && Declarations.project_path(from)
        end
      end

      # @param names [Array<String>] of files beside the probe
      def uncompilable(names)
        names.reject do |name|
          RubyVM::InstructionSequence.compile_file("#{__dir__}/#{name}")
        rescue SyntaxError
          false
        end
      end

      private

      def refuse(what)
        raise IOError, "regreen does not let a mutant #{what}" if Run.current.within_group?
      end
    end
  end
end
