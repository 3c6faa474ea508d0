(number_literal) @number
[(true) (false)] @boolean
[(string_literal) (raw_string_literal) (char_literal)] @string

(function_definition
  declarator: [(function_declarator declarator: (_) @function.name parameters: (_) @function.parameters)
               (_ (function_declarator declarator: (_) @function.name parameters: (_) @function.parameters))]
  body: (_) @function.body) @function

(parameter_declaration declarator: (_) @local)
(init_declarator declarator: (_) @local)
(declaration declarator: (identifier) @local)
(for_range_loop declarator: (_) @local)

(init_declarator declarator: (identifier) @binding.name value: (_) @binding.value) @binding

(preproc_include path: (_) @import.module) @import

((function_definition declarator: (function_declarator declarator: (_) @_macro parameters: (parameter_list (_) @test.name .))) @test
 (#match? @_macro "^TEST(_F|_P)?$"))

((call_expression function: (identifier) @_name arguments: (argument_list . (_) @equals.left . (_) @equals.right .)) @equals
 (#match? @_name "^(EXPECT|ASSERT|CHECK|REQUIRE)_(STR)?EQ$"))
((call_expression
   function: (identifier) @_name
   arguments: (argument_list . (binary_expression left: (_) @equals.left "==" right: (_) @equals.right) .)) @equals
 (#match? @_name "^(REQUIRE|CHECK|assert|(EXPECT|ASSERT)_TRUE)$"))

(if_statement condition: (_) @case.condition consequence: (_) @case.answer) @case
(conditional_expression condition: (_) @case.condition consequence: (_) @case.answer) @case
(return_statement (binary_expression) @case.condition) @case
(case_statement value: (_) @case.key . (_) @case.answer) @case
(initializer_list (initializer_list . (_) @case.key . (_) @case.answer .) @case)

((call_expression function: [(identifier) (qualified_identifier)] @_name arguments: (_) @exit.arguments) @exit
 (#match? @_name "^(std::)?(exit|_exit|_Exit|quick_exit)$"))

([(preproc_def) (preproc_function_def) (preproc_call)] @harness
 (#match? @harness "^# *(define|undef) +((EXPECT|ASSERT)_(EQ|NE|TRUE|FALSE|STREQ|THAT)|REQUIRE|TEST(_CASE|_F)?|NDEBUG|assert)\\b"))
((preproc_include) @harness (#match? @harness "gtest/gtest[.]h|catch(2/.*)?[.]hpp"))

([(identifier) (namespace_identifier)] @introspection
 (#match? @introspection "^(source_location|backtrace|stacktrace|__builtin_(LINE|FUNCTION))$"))
