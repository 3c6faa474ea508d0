# frozen_string_literal: true

require_relative 'project_code'

module RegreenProbe
  # What the project's code has done before the warm runner takes its first request.
  class StartupRecord
    INSTANCE_METHOD = Module.instance_method(:instance_method)
    METHOD_LISTS = %i[instance_methods private_instance_methods].map { |name| Module.instance_method(name) }.freeze

    def initialize(root)
      @loaded = {} # whether each file's calls were traced, by its path
      @called = {}
      @evaluated = {}
      @traces = []
      @traces << ProjectCode.watch(root) { |path, code, evaluated| trace_calls(path, code) unless evaluated }
      # This trace stays on in each run.
      @evaluation = TracePoint.trace(:script_compiled) { |point| @evaluated[point.eval_script&.b.hash] = true }
    end

    def stop
      @traces.compact.each(&:disable)
      # Bundler may have loaded a file, through a gemspec, before the probe was there to see it.
      $LOADED_FEATURES.each { |path| @loaded[File.realpath(path)] ||= false if File.file?(path) }
      @holders = Hash.new { |table, location| table[location] = [] }
      index_method_objects
      ObjectSpace.each_object(Module) { |owner| index_methods(owner) }
    end

    def loaded?(path)
      @loaded.key?(path)
    end

    def may_have_called?(path, name)
      !@loaded[path] || @called.key?([path, name])
    end

    # Whether the file's text was passed to `eval`, which the loader does not see.
    def evaluated?(path)
      @evaluated.key?(File.binread(path).hash)
    end

    # Everything that refers to the definition at this line: an alias or a Method would keep the old body.
    # @return [Array<Array(Module, Symbol), nil>] each owner and name, and nil for each Method object
    def holders_of(path, line)
      @holders.fetch([path, line], [])
    end

    private

    def trace_calls(path, code)
      @loaded[path] = true
      @traces << ProjectCode.trace(code, :call) { |point| @called[[path, point.method_id]] = true }
    end

    def index_method_objects
      GC.start
      [Method, UnboundMethod].each { |type| ObjectSpace.each_object(type) { |method| index(method, nil) } }
    end

    def index_methods(owner)
      METHOD_LISTS.flat_map { |list| list.bind_call(owner, false) }.each do |name|
        method = INSTANCE_METHOD.bind_call(owner, name)
        # Skips prepended modules. An alias may name the owner of its original.
        method = method.super_method until method.nil? || method.owner.equal?(owner) || method.original_name != name
        index(method, [owner, name]) if method
      rescue NameError
        next # only its visibility is set here
      end
    end

    def index(method, holder)
      location = method.source_location&.first(2)
      @holders[location] << holder if location && @loaded[location.first]
    end
  end
end
