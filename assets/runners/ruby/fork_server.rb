# frozen_string_literal: true

module RegreenProbe
  # The warm runner's protocol, which docs/runners.md describes, and the fork in which each run happens.
  class ForkServer
    # Reads the id of each run's process group, and kills the latest if the server dies during that run.
    WATCHDOG = 'while read -r line; do group=$line; done; [ -z "$group" ] || kill -s KILL -- "-$group"'

    # Takes over the standard streams: from here on, what the process prints goes to the file `output`.
    def initialize(folder)
      @folder = folder
      @requests = $stdin.dup
      @replies = $stdout.dup
      $stdin.reopen(File::NULL)
      File.open("#{folder}/output", 'a') { |output| [$stdout, $stderr].each { |stream| stream.reopen(output) } }
    end

    # Returns only in a fork, which ends after the exit handlers that it registers itself.
    # @param seconds_to_load [Integer] how long a run may take to call #finish_loading
    # @return [Hash{String => String}] the text that replaces each file
    def await_run(seconds_to_load)
      @watchdog = start_watchdog
      reply("ready #{seconds_to_load}")
      while @requests.gets
        request = RegreenProbe.read_pairs("#{@folder}/request").to_h
        child = fork_run
        return enter_run(request) unless child

        await_loading(seconds_to_load)
        reply(wait_for_group(child, Float(request['seconds'])))
      end
      exit!(0)
    end

    # The run's time limit starts here.
    def finish_loading
      @loading&.close
    end

    def refuse_run
      @refusal.syswrite('.')
      exit!(0)
    end

    private

    def reply(text)
      @replies.syswrite("\nregreen: reply #{text}\n")
    end

    def start_watchdog
      reading, writing = IO.pipe
      Process.spawn('/bin/sh', '-c', WATCHDOG, in: reading, pgroup: true)
      reading.close
      writing
    end

    # Empties the files through which a run answers, then forks.
    def fork_run
      $stdout.flush
      File.truncate("#{@folder}/output", 0)
      @refusal&.close
      @refusal = File.new("#{@folder}/refusal", 'w')
      @loaded, @loading = IO.pipe
      fork
    end

    def await_loading(seconds)
      @loading.close
      IO.select([@loaded], nil, nil, seconds) # rubocop:disable Lint/IncompatibleIoSelectWithFiberScheduler
      @loaded.close
    end

    def enter_run(request)
      Process.setpgid(0, 0)
      @watchdog.syswrite("#{Process.pid}\n")
      [@watchdog, @requests, @replies, @loaded].each(&:close)
      ENV.update('REGREEN_SELECTION' => request['selection'], 'REGREEN_STOP_AT_FAILURE' => request['stop_at_failure'])
      # Handlers run in reverse order, and those of start-up would clean up for later runs too.
      at_exit { leave_run($!) } # rubocop:disable Style/SpecialGlobalVars
      request.select { |name, _| name.start_with?('/') }
    end

    def leave_run(error)
      warn error.full_message unless error.nil? || error.is_a?(SystemExit)
      $stdout.flush
    ensure
      exit!(error.is_a?(SystemExit) ? error.status : error.nil?)
    end

    def wait_for_group(leader, seconds)
      waiter = Process.detach(leader)
      in_time = waiter.join(seconds)
      kill(leader) unless in_time # it may not lead a group yet
      kill(-leader)
      status = waiter.value
      @watchdog.syswrite("\n")
      return 'unsupported' if @refusal.size.positive?

      in_time ? "exit #{status.exitstatus || (128 + status.termsig)}" : 'timeout'
    end

    def kill(id)
      Process.kill(:KILL, id)
    rescue Errno::ESRCH, Errno::EPERM
      nil
    end
  end
end
