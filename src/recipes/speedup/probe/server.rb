# frozen_string_literal: true

# Loaded as RSpec starts. It stops RSpec just before the specs would load, and from there runs what regreen asks for:
# once, or in a fork for each line on stdin.

require_relative 'hooks'

ENV.delete('REGREEN_REPORTS')
RegreenProbe::WATCHER.disable

# Observes a spec's set-up. docs/speedup.md describes how the report is used.
module RegreenSpeedup
  # Prepended to RSpec::Core::Configuration.
  module Server
    READY = 'regreen: the reply is ready'
    FORKS = ENV.delete('REGREEN_FORKS')

    # Reverse order, which RSpec lacks. Together with the defined order, it runs each example both before and after each
    # sibling.
    module Reverse
      def self.order(items)
        items.reverse
      end
    end

    def load_spec_files
      request = FORKS ? await_request : read_request
      run = Run.start(request)
      at_exit do
        File.binwrite("#{__dir__}/reply.json", run.report)
        exit!(0) if FORKS
      end
      configure_for(request)
      load_requested_spec(request['path'], run)
      run.list_examples
      exit if request['watch'] == 'nothing'
      Hooks.watch_examples
    end

    private

    # No JSON here: Bundler may have yet to choose its version.
    def read_request
      File.read("#{__dir__}/request", encoding: 'UTF-8').split("\0", -1).each_slice(2).to_h
    end

    # Returns only in a fork.
    def await_request
      read_request['preload'].each_line(chomp: true) { |feature| require feature }
      while announce_readiness
        child = fork
        break unless child

        Process.wait(child)
      end
      detach
      read_request
    end

    def announce_readiness
      IO.for_fd(1, autoclose: false).syswrite("\n#{READY}\n")
      IO.for_fd(0, autoclose: false).sysread(1)
    rescue EOFError
      exit!(0)
    end

    def detach
      IO.for_fd(0, autoclose: false).reopen(File::NULL)
      log = File.open("#{__dir__}/output", 'w')
      [1, 2].each { |descriptor| IO.for_fd(descriptor, 'w', autoclose: false).reopen(log) }
      srand
    end

    def configure_for(request)
      self.files_or_directories_to_run = [request['path']]
      self.example_status_persistence_file_path = nil
      ordering_registry.register(:global, ordering(request['order']))
    end

    def ordering(name)
      return Reverse if name == 'reverse'
      return RSpec::Core::Ordering::Identity.new if name == 'defined'

      RSpec::Core::Ordering::Random.new(Struct.new(:seed).new(Integer(name.delete_prefix('rand:'))))
    end

    def load_requested_spec(path, run)
      loaded_spec_files << path
      RubyVM::InstructionSequence.compile(File.read("#{__dir__}/spec", encoding: 'UTF-8'), path, path).eval
    rescue ScriptError, StandardError => e
      run.note_error(e)
      exit
    end
  end
end

RSpec::Core::Configuration.prepend(RegreenSpeedup::Server)
RegreenSpeedup::Hooks.watch_declarations
