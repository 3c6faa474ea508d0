# frozen_string_literal: true

module RegreenProbe
  # Splits a Ruby file into the methods that can be defined again on their own, and the rest.
  class SourceOutline
    VISIBILITY_CALLS = %i[private protected public module_function private_class_method].freeze
    SCOPE_NAME = /\A(self|(::)?[A-Z]\w*(::[A-Z]\w*)*)\z/.freeze

    # `scopes` holds the opening of each enclosing class or module, and `range` is in bytes.
    Definition = Struct.new(:name, :singleton, :scopes, :line, :range, :text)

    # @return [Array<Definition>]
    attr_reader :definitions

    # @raise [SyntaxError]
    def initialize(text)
      @text = text
      @line_starts = text.b.lines.each_with_object([0]) { |line, starts| starts << (starts.last + line.size) }
      @body = RubyVM::AbstractSyntaxTree.parse(text).children.last
      @definitions = []
      visit(@body, [])
    end

    # @return [Array<String>] the text before, between and after the definitions
    def rest
      bounds = definitions.flat_map { |definition| [definition.range.begin, definition.range.end] }
      [0, *bounds, @text.bytesize].each_slice(2).map { |from, to| @text.byteslice(from...to) }
    end

    # Runs `code` where the definition stands: at its line, in its scopes and under the file's magic comments.
    def evaluate(path, definition, code)
      header = @text.byteslice(0, offset_of(@body.first_lineno, 0))
      source = header + definition.scopes.reverse.reduce(code) { |inner, scope| "#{scope}; #{inner}; end" }
      RubyVM::InstructionSequence.compile(source, path, path, definition.line - @body.first_lineno + 1).eval
    end

    private

    def visit(node, scopes)
      return unless node.is_a?(RubyVM::AbstractSyntaxTree::Node)

      case node.type
      when :DEFN then add(node, node.children[0], false, scopes)
      when :DEFS then add(node, node.children[1], true, scopes) if node.children[0].type == :SELF
      when :CLASS, :MODULE, :SCLASS then visit_scope(node, scopes)
      else node.children.each { |child| visit(child, scopes) } if plain_statements?(node)
      end
    end

    def plain_statements?(node)
      %i[BLOCK BEGIN LIST].include?(node.type) || (node.type == :FCALL && VISIBILITY_CALLS.include?(node.children[0]))
    end

    def visit_scope(node, scopes)
      name = @text.byteslice(range_of(node.children.first))
      opening = { CLASS: "class #{name}", MODULE: "module #{name}", SCLASS: "class << #{name}" }.fetch(node.type)
      visit(node.children.last.children.last, [*scopes, opening]) if SCOPE_NAME.match?(name)
    end

    def add(node, name, singleton, scopes)
      range = range_of(node)
      @definitions << Definition.new(name, singleton, scopes, node.first_lineno, range, @text.byteslice(range))
    end

    def range_of(node)
      offset_of(node.first_lineno, node.first_column)...offset_of(node.last_lineno, node.last_column)
    end

    def offset_of(line, column)
      @line_starts[line - 1] + column
    end
  end
end
