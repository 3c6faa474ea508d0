[(decimal_integer_literal) (hex_integer_literal) (decimal_floating_point_literal)] @number
[(true) (false)] @boolean
[(string_literal) (character_literal)] @string

(method_declaration name: (_) @function.name parameters: (_) @function.parameters body: (_) @function.body) @function
(constructor_declaration name: (_) @function.name parameters: (_) @function.parameters body: (_) @function.body) @function

(formal_parameter name: (_) @local)
(variable_declarator name: (_) @local)
(enhanced_for_statement name: (_) @local)

(variable_declarator name: (_) @binding.name value: (_) @binding.value) @binding

(import_declaration (scoped_identifier) @import.module) @import

((method_declaration (modifiers) @_marks name: (_) @test.name) @test (#match? @_marks "@(Parameterized)?Test\\b"))

; With three arguments, one is a message or a tolerance.
((method_invocation name: (_) @_name arguments: (argument_list . (_) @equals.right . (_) @equals.left .)) @equals
 (#match? @_name "^assert(Array)?Equals$"))
((method_invocation
   object: (method_invocation name: (_) @_that) @equals.left
   name: (_) @_name
   arguments: (argument_list . (_) @equals.right .)) @equals
 (#match? @_that "^assertThat$") (#match? @_name "^isEqualTo$"))

(if_statement condition: (_) @case.condition consequence: (_) @case.answer) @case
(ternary_expression condition: (_) @case.condition consequence: (_) @case.answer) @case
(return_statement [(binary_expression) (method_invocation)] @case.condition) @case
(switch_rule (switch_label (_) @case.key) . (_) @case.answer) @case
(switch_block_statement_group (switch_label (_) @case.key) . (_) @case.answer) @case
((method_invocation name: (_) @_name arguments: (argument_list . (_) @case.key . (_) @case.answer .)) @case
 (#match? @_name "^(put|entry)$"))
((method_invocation object: (_) @_class arguments: (argument_list (_) @case.key @case . (_) @case.answer))
 (#match? @_class "Map$"))

((method_invocation name: (_) @_name arguments: (_) @exit.arguments) @exit (#match? @_name "^(exit|halt)$"))

([(scoped_identifier) (scoped_type_identifier) (field_access)] @harness
 (#match? @harness "^org[.](junit|opentest4j|testng|assertj)$"))
((string_literal) @harness (#match? @harness "^.(org[.](junit|opentest4j)|surefire)"))

([(identifier) (type_identifier)] @introspection (#match? @introspection "^(getStackTrace|StackWalker)$"))
