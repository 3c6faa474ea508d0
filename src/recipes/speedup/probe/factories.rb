# frozen_string_literal: true

module RegreenSpeedup
  # Counts the creates of FactoryBot and Fabrication as TestProf's FactoryProf does, which the project need not have.
  class Factories
    def initialize(run)
      @run = run
      @running = []
      @counts = Hash.new { |counts, name| counts[name] = { name: name, total: 0, top_level: 0, seconds: 0.0 } }
    end

    def busy?
      @running.any?
    end

    def run(name, strategy)
      counts = count(name.to_s) if strategy.to_s == 'create'
      @run.tracer&.note_work
      started = Clock.now
      @running << counts
      yield
    ensure
      @running.pop
      counts[:seconds] += Clock.now - started if counts
    end

    def creates
      @counts.values.sum { |counts| counts[:total] }
    end

    def fields
      { factories: @counts.values, creates: creates }
    end

    private

    def count(name)
      @run.step&.count(:creates)
      @counts[name].tap do |counts|
        counts[:total] += 1
        counts[:top_level] += 1 if @running.none?
      end
    end
  end
end
