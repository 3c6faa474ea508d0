# frozen_string_literal: true

require_relative 'clock'
require_relative 'declarations'

module RegreenSpeedup
  # The time that a suite spends on work which a setting could spare it.
  class SuiteCosts
    # For each cause: a module, and its method. A name that ends in a dot means the module's own method.
    TIMED = [
      [:hashing, 'BCrypt::Engine.', :hash_secret],
      [:inline_jobs, 'ActiveJob::QueueAdapters::InlineAdapter', :enqueue],
      [:inline_jobs, 'Sidekiq::Client', :raw_push],
      [:cleaning, 'DatabaseCleaner::ActiveRecord::Truncation', :clean],
      [:cleaning, 'DatabaseCleaner::ActiveRecord::Deletion', :clean]
    ].freeze

    CHEAPEST_SALT = /\A\$\w+\$04\$/.freeze

    def initialize
      @unpatched = TIMED.dup
      @seconds, @sleeps, @cascades = Array.new(3) { Hash.new(0) }
      @depths = Hash.new(0)
      watch_sleeps
      watch_cascades if defined?(FactoryBot::FactoryRunner)
    end

    # Call before each example, since a library may load on first use.
    def patch_libraries
      @unpatched.reject! do |cause, name, method|
        next false unless Object.const_defined?(name.chomp('.'))

        owner = Object.const_get(name.chomp('.'))
        around(name.end_with?('.') ? owner.singleton_class : owner, method) do |_, arguments, &call|
          cause == :hashing && arguments[1].to_s.match?(CHEAPEST_SALT) ? call.call : time(@seconds, cause, &call)
        end
      end
    end

    def fields
      { seconds_by_cause: @seconds, sleeps: @sleeps, cascades: @cascades, loggers: loggers.keys,
        uses_devise: defined?(Devise.stretches) ? true : false,
        measures_coverage: defined?(SimpleCov.running) ? SimpleCov.running == true : false }
    end

    # @return [Hash{String => Logger}] each logger that records more than errors, by the code that gives it
    def loggers
      named = { 'Rails.logger' => (Rails.logger if defined?(Rails.logger)),
                'ActiveRecord::Base.logger' => (ActiveRecord::Base.logger if defined?(ActiveRecord::Base)) }
      named.select { |_, logger| logger&.info? }.to_a.uniq { |_, logger| logger.object_id }.to_h
    end

    private

    def around(owner, method, &wrapper)
      owner.prepend(Module.new do
        define_method(method) { |*arguments, &block| wrapper.call(self, arguments) { super(*arguments, &block) } }
        ruby2_keywords(method)
        send(:private, method) if owner.private_method_defined?(method)
      end)
    end

    # Time within other time of the same kind is counted once.
    def time(totals, key, kind = key)
      started = Clock.now
      @depths[kind] += 1
      yield
    ensure
      totals[key] += Clock.now - started if (@depths[kind] -= 1).zero?
    end

    def watch_sleeps
      around(Object, :sleep) do |_, &call|
        frame = caller_locations.find { |location| Declarations.project_path(location.path) }
        next call.call unless frame && Thread.current == Thread.main

        time(@sleeps, "#{Declarations.project_path(frame.path)}:#{frame.lineno}", :sleep, &call)
      end
    end

    def watch_cascades
      around(FactoryBot::Strategy::Create, :association) do |_, &call|
        time(@cascades, @outermost.to_s, :association, &call)
      end
      around(FactoryBot::FactoryRunner, :run) do |runner, &call|
        @outermost = runner.instance_variable_get(:@name) if @depths[:association].zero?
        call.call
      end
    end
  end
end
