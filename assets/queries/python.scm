[(integer) (float)] @number
[(true) (false)] @boolean
((string) @string (#not-match? @string "(?s)^[rR]?[fFt].*[{]"))

(function_definition name: (_) @function.name parameters: (_) @function.parameters body: (_) @function.body) @function

(parameters (identifier) @local)
(typed_parameter (identifier) @local)
(default_parameter name: (identifier) @local)
(typed_default_parameter name: (identifier) @local)
(assignment left: (identifier) @local)
(pattern_list (identifier) @local)
(for_statement left: (identifier) @local)
(for_in_clause left: (identifier) @local)
(as_pattern_target (identifier) @local)

(assignment left: (identifier) @binding.name right: (_) @binding.value) @binding

(import_statement name: [(dotted_name) @import.module (aliased_import name: (_) @import.module)]) @import
(import_from_statement module_name: (_) @import.module) @import
(future_import_statement) @import

((function_definition name: (_) @test.name) @test (#match? @test.name "^test"))
((decorated_definition (decorator) @_mark definition: (_) @fixture) (#match? @_mark "^@(pytest[.])?fixture\\b"))
((function_definition name: (_) @_name) @fixture (#match? @_name "^(setUp(Class|Module)?|setup_(method|class|function|module))$"))
(expression_statement . (string) @label .)

(assert_statement . (comparison_operator . (_) @equals.left "==" . (_) @equals.right .)) @equals
((call
   function: (attribute attribute: (_) @_name)
   arguments: (argument_list . (_) @equals.left . (_) @equals.right)) @equals
 (#match? @_name "^assert(List|Dict|Tuple|Sequence|MultiLine)?Equals?$")
 (#not-match? @equals.right "^\\w+ *="))

(if_statement condition: (_) @case.condition consequence: (_) @case.answer) @case
(elif_clause condition: (_) @case.condition consequence: (_) @case.answer) @case
(conditional_expression . (_) @case.answer . (_) @case.condition) @case
(return_statement [(comparison_operator) (boolean_operator)] @case.condition) @case
(case_clause (case_pattern) @case.key consequence: (_) @case.answer) @case
(pair key: (_) @case.key value: (_) @case.answer) @case
(list (tuple . (_) @case.key . (_) @case.answer .) @case)
(assignment left: (subscript subscript: (_) @case.key) right: (_) @case.answer) @case

((call function: (_) @_name arguments: (_) @exit.arguments) @exit
 (#match? @_name "^(.*[.])?(_?exit|quit|SystemExit)$"))

((identifier) @harness (#match? @harness "^(SkipTest|skipTest)$"))
([(attribute object: (identifier) @_module) (import_from_statement module_name: (_) @_module) (aliased_import name: (_) @_module)] @harness
 (#match? @_module "^_?pytest\\b"))
((attribute) @harness (#match? @harness "^(unittest[.])?(TestCase|TestResult|case)[.](assert|fail|add|run|_)\\w*$"))
((string) @harness (#match? @harness "PYTEST_(CURRENT_TEST|VERSION)"))
([(comparison_operator) (subscript) (call)] @harness
 (#match? @harness "^(['\"](_?pytest|unittest)['\"] (not )?in sys[.]|(sys[.]modules([.]get)?|__import__|importlib[.]import_module).['\"](_?pytest|unittest))"))

((identifier) @introspection (#match? @introspection "^(inspect|_getframe|extract_stack|format_stack|tb_frame|f_back)$"))
