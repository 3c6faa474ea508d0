# frozen_string_literal: true

require_relative 'factory_hooks'
require_relative 'run'

module RegreenSpeedup
  # The patches that observe RSpec, its mocks and ActiveRecord.
  module Hooks
    def self.watch_declarations
      RSpec::Core::ExampleGroup.singleton_class.prepend(Declaring)
      RSpec::Core::Reporter.prepend(Reporting)
      RSpec::Core::FilterManager.prepend(Filtering)
    end

    # By now the spec has loaded whatever libraries it uses.
    def self.watch_examples
      RSpec::Core::Example.prepend(Running)
      FactoryHooks.install
      ActiveSupport::Notifications.subscribe('sql.active_record', Run.current.database) if defined?(ActiveRecord::Base)
      return if Run.current.counts_only?

      RSpec::Core::Hooks::BeforeHook.prepend(Preparing)
      RSpec::Core::Hooks::AroundHook.prepend(Surrounding)
      RSpec::Core::MemoizedHelpers::ThreadsafeMemoized.prepend(Memoizing)
      RSpec::Core::MemoizedHelpers::NonThreadSafeMemoized.prepend(Memoizing)
      watch_expectations if defined?(RSpec::Expectations)
      watch_mocks if defined?(RSpec::Mocks::Proxy)
    end

    def self.watch_expectations
      RSpec::Expectations::PositiveExpectationHandler.singleton_class.prepend(Expecting)
      RSpec::Expectations::NegativeExpectationHandler.singleton_class.prepend(Expecting)
    end

    def self.watch_mocks
      RSpec::Mocks::Proxy.prepend(Receiving, mocking(stub: :add_stub, expectation: :add_message_expectation))
      RSpec::Mocks::Proxy.prepend(mocking(stub: :add_simple_stub, expectation: :add_simple_expectation))
      RSpec::Mocks::AnyInstance::Recorder.prepend(mocking(stub: :stub, expectation: :should_receive))
      RSpec::Mocks::ConstantMutator.singleton_class.prepend(mocking(constant: :stub), mocking(constant: :hide))
    end

    def self.mocking(kinds)
      Module.new do
        kinds.each do |kind, name|
          define_method(name) do |*arguments, &block|
            Run.current.mocked(kind, arguments.first)
            super(*arguments, &block)
          end
          ruby2_keywords name
        end
      end
    end

    # Prepended to the singleton class of RSpec::Core::ExampleGroup.
    module Declaring
      def let(name, &block)
        Declarations.add(self, name, block, shared: false) if block && !@regreen_sharing
        super
      end

      def let_it_be(name, **options, &block)
        declaration = Declarations.add(self, name, block, shared: true)
        @regreen_sharing = true
        super(name, **options) { Run.current.share(declaration, self) { instance_exec(&block) } }
        prepend(Declaring.reader_of(name))
      ensure
        @regreen_sharing = false
      end

      def before_all(**options, &block)
        return super if @regreen_sharing || !block

        super(**options) { Run.current.share(Declarations.of_hook(block), self) { instance_eval(&block) } }
      end

      # Shared set-up reads a shared value without going through RSpec's memoization, so that needs its own hook.
      def self.reader_of(name)
        Module.new do
          define_method(name) do
            Run.current.read_while_sharing(name, self)
            super()
          end
        end
      end
    end

    # Prepended to RSpec::Core::Reporter.
    module Reporting
      def notify_non_example_exception(exception, _context)
        Run.current&.note_error(exception)
        super
      end

      def example_group_started(group)
        Run.current.enter_group
        super
      end

      def example_group_finished(group)
        Run.current.leave(group)
        super
      end

      def example_finished(example)
        Run.current.finish_example(example)
        super
      end

      def fail_fast_limit_met?
        false
      end
    end

    # Prepended to RSpec::Core::FilterManager.
    module Filtering
      def prune(examples)
        super.select { |example| Run.current.wants?(example) }
      end
    end

    # Prepended to RSpec::Core::Example.
    module Running
      def run(instance, _reporter)
        Run.current.begin_example(self, instance)
        super
      end

      private

      def run_before_example
        super
        Run.current.example&.begin_body
      end

      def run_after_example
        Run.current.example&.end_body
        super
      end
    end

    # Prepended to RSpec::Core::Hooks::BeforeHook.
    module Preparing
      def run(target)
        hook = Declarations.of_hook(block)
        return Run.current.example.run_hook(hook) { super } if Run.current.example

        hook.file && target.is_a?(RSpec::Core::ExampleGroup) ? Run.current.share(hook, target) { super } : super
      end
    end

    # Prepended to RSpec::Core::Hooks::AroundHook.
    module Surrounding
      def execute_with(*)
        Run.current.example&.surrounded_by(Declarations.of_hook(block))
        super
      end
    end

    # Prepended to the classes in which an example keeps the values of its lets.
    module Memoizing
      def fetch_or_store(name, &block)
        example = Run.current.example
        return super unless example

        Run.current.step&.need(name)
        super(name) { example.evaluate(name, &block) }
      end
    end

    # Prepended to the singleton classes of the handlers of `to` and `not_to`.
    module Expecting
      def handle_matcher(actual, matcher, *rest, &block)
        example = Run.current.example
        return super unless example

        example.expectations.check(actual, matcher, example.queries) { |seen| super(seen, matcher, *rest, &block) }
      end
    end

    # Prepended to RSpec::Mocks::Proxy.
    module Receiving
      ruby2_keywords def message_received(message, *, &block)
        Run.current.steps.each { |step| step.called_stub(message) }
        super
      end
    end
  end
end
