# frozen_string_literal: true

module RegreenSpeedup
  # Patches the calls that reach files, sockets and other processes, and those that read or write a store by key.
  module Outside
    FILE_CALLS = {
      'File.' => { read: %i[binread directory? exist? file? foreach lstat mtime read readlines size size? stat zero?],
                   write: %i[binwrite write], remove: %i[delete rename unlink] },
      'Dir.' => { read: %i[exist?], list: %i[[] children each_child empty? entries foreach glob],
                  write: %i[mkdir], remove: %i[rmdir] },
      'FileUtils.' => { write: %i[cp cp_r mkdir_p touch], remove: %i[mv remove_dir remove_entry rm rm_f rm_r rm_rf] }
    }.freeze

    CONNECTING_CALLS = {
      'Object' => %i[` spawn system], 'Kernel.' => %i[` spawn system], 'Process.' => %i[spawn], 'IO.' => %i[popen],
      'TCPSocket' => %i[initialize], 'UNIXSocket' => %i[initialize], 'Socket' => %i[connect connect_nonblock],
      'UDPSocket' => %i[connect send], 'BasicSocket' => %i[send sendmsg syswrite write write_nonblock],
      'OpenSSL::SSL::SSLSocket' => %i[syswrite write_nonblock]
    }.freeze

    KEYED_CALLS = {
      'ENV.' => { read: %i[[] fetch key? include?], write: %i[[]= delete merge! replace store update] },
      'Thread' => { read: %i[[] fetch key? thread_variable_get], write: %i[[]= thread_variable_set] },
      'ActiveSupport::IsolatedExecutionState.' => { read: %i[[] key?], write: %i[[]= delete] }
    }.freeze

    class << self
      # Yields the kind of each access, the path, and the caller's file.
      def watch_files(&listener)
        FILE_CALLS.each do |owner, kinds|
          kinds.each { |kind, names| before(owner, names) { |_, (path), from| listener.call(kind, path, from) } }
        end
        before('File', %i[initialize]) { |_, (path, mode), from| listener.call(kind_of_mode(mode), path, from) }
      end

      # Yields the caller's file.
      def watch_connections(&listener)
        require 'socket'
        CONNECTING_CALLS.each { |owner, names| before(owner, names) { |_, _, from| listener.call(from) } }
      end

      # Yields the kind of each access, the store, the key, and the caller's file.
      def watch_keys(&listener)
        KEYED_CALLS.each do |owner, kinds|
          kinds.each do |kind, names|
            before(owner, names) do |store, (key), from|
              listener.call(kind, store, key, from)
            end
          end
        end
      end

      private

      def kind_of_mode(mode)
        mode = mode[:mode] if mode.is_a?(Hash)
        writes = mode.is_a?(Integer) ? mode.anybits?(File::WRONLY | File::RDWR) : mode.to_s.match?(/\A(w|a|r[bt]?\+)/)
        writes ? :write : :read
      end

      # @param name [String] ends in a dot for the methods of the object itself
      def before(name, methods, &listener)
        return unless Object.const_defined?(name.chomp('.'))

        owner = Object.const_get(name.chomp('.'))
        owner = owner.singleton_class if name.end_with?('.')
        owner.prepend(Module.new do
          methods.each do |method|
            define_method(method) do |*arguments, &block|
              listener.call(self, arguments, caller_locations(1, 1).first&.path)
              super(*arguments, &block)
            end
            ruby2_keywords(method)
          end
          send(:private, *methods) if owner == Object
        end)
      end
    end
  end
end
