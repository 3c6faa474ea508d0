# frozen_string_literal: true

module RegreenSpeedup
  # The real time, whatever a spec has done to Time.
  module Clock
    READ = Process.method(:clock_gettime)
    TOLERANCE = 30

    class << self
      def now
        READ.call(Process::CLOCK_MONOTONIC)
      end

      def readings
        [now, READ.call(Process::CLOCK_PROCESS_CPUTIME_ID)]
      end

      # @return [String] an instant, both as it is and as seen from now, since either may be what repeats
      def instant(time)
        "@#{time.to_i}~#{time.to_i - READ.call(Process::CLOCK_REALTIME).to_i}"
      end

      # @return [String, nil] what time the spec takes it to be, unless that is the real one
      def pretended
        return 'stubbed' if defined?(RSpec::Mocks::Proxy) && RSpec::Mocks.space.registered?(Time)

        first, second = Array.new(2) { Time.now }
        instant(first) if first.to_r == second.to_r || (first.to_f - READ.call(Process::CLOCK_REALTIME)).abs > TOLERANCE
      end
    end
  end
end
