# frozen_string_literal: true

# Loaded as RSpec starts. It stops RSpec just before the specs would load, and from there runs what regreen asks for:
# once, or in a fork for each line on stdin.

require_relative 'hooks'
require_relative 'mutants'
require_relative 'orders'
require_relative 'warm_up'

ENV.delete('REGREEN_REPORTS')
RegreenProbe::WATCHER.disable

# Observes a spec's set-up. docs/speedup.md describes how the report is used.
module RegreenSpeedup
  # Prepended to RSpec::Core::Configuration.
  module Server
    READY = 'regreen: the reply is ready'
    FORKS = ENV.delete('REGREEN_FORKS')

    def load_spec_files
      request = FORKS ? await_request : read_request
      run = Run.start(request)
      report_at_exit(run)
      configure_for(request)
      load_requested_spec(request['path'], run)
      run.list_examples
      run.uncompilable = Mutants.uncompilable(request['to_compile'].split)
      exit if request['watch'] == 'nothing'
      prepare_examples(request, run)
    end

    private

    def report_at_exit(run)
      save_loaded_classes = WarmUp.record if FORKS
      at_exit do
        File.binwrite("#{__dir__}/reply.json", run.report)
        save_loaded_classes&.call if run.watches_all?
        exit!(0) if FORKS
      end
    end

    def prepare_examples(request, run)
      request['followed_by'].each_line(chomp: true) { |path| Kernel.load(path) }
      Fixtures.remove_rows_of(RSpec.world.example_groups.flat_map(&:descendants)) if request['database'] == 'fresh'
      Mutants.switch_on(Integer(request['mutant']), request['refused'].split) unless request['mutant'].empty?
      run.start_tracing if request['watch'] == 'state'
      Hooks.watch_examples
    end

    # No JSON here: Bundler may have yet to choose its version.
    def read_request
      File.read("#{__dir__}/request", encoding: 'UTF-8').split("\0", -1).each_slice(2).to_h
    end

    # Returns only in a fork.
    def await_request
      read_request['preload'].each_line(chomp: true) { |feature| require feature }
      WarmUp.load_translations
      while announce_readiness
        WarmUp.perform
        child = fork
        break unless child

        await(child, Float(read_request['seconds']))
      end
      detach
      read_request
    end

    def await(child, seconds)
      waiter = Process.detach(child)
      Process.kill(:KILL, child) unless waiter.join(seconds)
      waiter.join
    end

    def announce_readiness
      IO.for_fd(1, autoclose: false).syswrite("\n#{READY}\n")
      IO.for_fd(0, autoclose: false).read(1) || exit!(0)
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
      ordering_registry.register(:global, Orders.named(request['order']))
    end

    def load_requested_spec(path, run)
      loaded_spec_files << path
      code = RubyVM::InstructionSequence.compile(File.read("#{__dir__}/spec", encoding: 'UTF-8'), path, path)
      ProjectCode.add(code)
      code.eval
    rescue ScriptError, StandardError => e
      run.note_error(e)
      exit
    end
  end
end

RSpec::Core::Configuration.prepend(RegreenSpeedup::Server)
RegreenSpeedup::Hooks.watch_declarations
RegreenSpeedup::ProjectCode.collect
