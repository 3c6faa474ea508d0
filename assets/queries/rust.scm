[(integer_literal) (float_literal)] @number
(boolean_literal) @boolean
[(string_literal) (raw_string_literal) (char_literal)] @string

(function_item name: (_) @function.name parameters: (_) @function.parameters body: (_) @function.body) @function

(parameter pattern: (_) @local)
(let_declaration pattern: (_) @local)
(for_expression pattern: (_) @local)
(closure_parameters (identifier) @local)

(const_item name: (_) @binding.name value: (_) @binding.value) @binding
(static_item name: (_) @binding.name value: (_) @binding.value) @binding
(let_declaration pattern: (_) @binding.name value: (_) @binding.value) @binding

(use_declaration argument: (_) @import.module) @import

(((attribute_item) @_mark . (attribute_item)* . (function_item name: (_) @test.name) @test)
 (#match? @_mark "^#.(\\w+::)?(test|rstest)\\b"))

(((attribute_item) @_mark . (attribute_item)* . (mod_item) @test_module) (#match? @_mark "^#.cfg[(]test[)]"))

((macro_invocation macro: (_) @_name (token_tree) @equals.sides) @equals (#match? @_name "^assert_eq$"))

(if_expression condition: (_) @case.condition consequence: (_) @case.answer) @case
(function_item body: (block (binary_expression) @case.condition @case .))
(match_arm pattern: (_) @case.key value: (_) @case.answer) @case
(array_expression (tuple_expression . (_) @case.key . (_) @case.answer .) @case)
((call_expression function: (field_expression field: (_) @_name) arguments: (arguments . (_) @case.key . (_) @case.answer .)) @case
 (#match? @_name "^insert$"))

((call_expression function: (_) @_name arguments: (_) @exit.arguments) @exit (#match? @_name "^(.*::)?exit$"))

((macro_invocation) @harness (#match? @harness "^cfg![(](not[(])?test[)]"))
((attribute_item) @harness (#match? @harness "^#.cfg[(]not[(]test[)]"))
(block ((attribute_item) @harness (#match? @harness "^#.cfg[(]test[)]")))
((macro_definition name: (_) @harness) (#match? @harness "^(assert|assert_eq|assert_ne|panic)$"))

((scoped_identifier) @introspection (#match? @introspection "(thread::current|Location::caller|Backtrace::\\w+)$"))
