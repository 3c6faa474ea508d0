# frozen_string_literal: true

require_relative 'source_outline'

module RegreenProbe
  # Applies an edit to a file that is already loaded, where that equals loading the edited file. It does if the edit
  # lies within methods that have not been called, and that nothing has copied or wrapped.
  class LoadedFile
    # The edit takes effect only if the process starts afresh.
    class NeedsRestart < StandardError; end

    # A second `def` would lose these.
    LOST_SETTINGS = /\b(using|ruby2_keywords)[ (]/.freeze
    HOOKS = %i[method_added singleton_method_added].freeze
    METHOD = Kernel.instance_method(:method)

    # @param startup [StartupRecord]
    def initialize(path, startup)
      @path = path
      @startup = startup
    end

    # @raise [NeedsRestart, ScriptError, StandardError]
    def edit(text)
      original = File.read(@path, encoding: Encoding::UTF_8)
      return if text == original

      old, new = [original, text].map { |version| SourceOutline.new(version) }
      raise NeedsRestart if old.rest != new.rest || LOST_SETTINGS.match?(original)

      old.definitions.zip(new.definitions) { |before, after| redefine(new, before, after) if before.text != after.text }
    end

    private

    def redefine(outline, old, new)
      name = old.name
      raise NeedsRestart if [name, old.singleton] != [new.name, new.singleton] || @startup.may_have_called?(@path, name)

      owners = owners_of(outline, old, new)
      keeping_interface(owners, name) do
        outline.evaluate(@path, new, new.text)
        owners.first.send(:module_function, name) if owners.size == 2
      end
    end

    # @return [Array<Module>] the method's owner, and after `module_function` its singleton class too
    def owners_of(outline, old, new)
      scope = scope_of(outline, new)
      owner = new.singleton ? scope.singleton_class : scope
      owners = @startup.holders_of(@path, old.line).map { |holder, name| holder if name == old.name }
      expected = owners.size == 2 && !owner.is_a?(Class) ? [owner, owner.singleton_class] : [owner]
      raise NeedsRestart if owners.tally != expected.tally || hooked?(scope)

      expected
    end

    def scope_of(outline, definition)
      definition.scopes.empty? && !definition.singleton ? Object : outline.evaluate(@path, definition, 'self')
    end

    # Such a hook may wrap a method the first time only, as Sorbet's does.
    def hooked?(scope)
      HOOKS.any? { |hook| scope.respond_to?(hook, true) && METHOD.bind_call(scope, hook).source_location }
    end

    def keeping_interface(owners, name)
      verbose = $VERBOSE
      $VERBOSE = nil # or Ruby warns of the second definition
      visibilities = owners.map { |owner| visibility_of(owner, name) }
      parameters = parameters_of(owners.first, name)
      yield
      owners.zip(visibilities) { |owner, visibility| owner.send(visibility, name) }
      raise NeedsRestart if parameters != parameters_of(owners.first, name) # `delegate` may have read them
    ensure
      $VERBOSE = verbose
    end

    def visibility_of(owner, name)
      %i[public protected private].find { |visibility| owner.send(:"#{visibility}_method_defined?", name, false) }
    end

    def parameters_of(owner, name)
      method = owner.instance_method(name)
      method = method.super_method until method.owner.equal?(owner) # skips prepended modules
      method.parameters
    end
  end
end
