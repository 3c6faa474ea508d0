[(integer) (float)] @number
[(true) (false)] @boolean
([(string) (simple_symbol) (bare_string) (bare_symbol)] @string (#not-match? @string "#[{]"))

(method name: (_) @function.name parameters: (_)? @function.parameters body: (_)? @function.body) @function
(singleton_method name: (_) @function.name parameters: (_)? @function.parameters body: (_)? @function.body) @function

(method_parameters (identifier) @local)
(block_parameters (identifier) @local)
(optional_parameter name: (identifier) @local)
(assignment left: (identifier) @local)
(left_assignment_list (identifier) @local)

(assignment left: [(identifier) (constant)] @binding.name right: (_) @binding.value) @binding

((call !receiver method: (_) @_name arguments: (argument_list . (string) @import.module .)) @import
 (#match? @_name "^require(_relative)?$"))

((method name: (_) @test.name) @test (#match? @test.name "^test_"))
((call !receiver method: (_) @_name arguments: (argument_list . (string) @test.name) block: (_)) @test
 (#match? @_name "^(it|specify|example|scenario|test)$"))
((call method: (_) @_name arguments: (argument_list . (string) @label)) (#match? @_name "^(describe|context)$"))
((call !receiver method: (_) @_name block: (_)) @fixture (#match? @_name "^(let!?|subject!?|before)$"))
((call !receiver method: (_) @_name arguments: (argument_list . (simple_symbol) @label)) (#match? @_name "^(let|subject)!?$"))

((call
   receiver: (_) @equals.left
   method: (_) @_to
   arguments: (argument_list . (call !receiver method: (_) @_matcher arguments: (argument_list . (_) @equals.right .)))) @equals
 (#match? @_to "^(to|should)$")
 (#match? @_matcher "^(eq|eql|equal|be)$"))
((call method: (_) @_name arguments: (argument_list . (_) @equals.right . (_) @equals.left)) @equals
 (#match? @_name "^assert_equal$"))
((call receiver: (_) @equals.left method: (_) @_name arguments: (argument_list . (_) @equals.right)) @equals
 (#match? @_name "^must_equal$"))

(if condition: (_) @case.condition consequence: (_) @case.answer) @case
(elsif condition: (_) @case.condition consequence: (_) @case.answer) @case
(if_modifier body: (_) @case.answer condition: (_) @case.condition) @case
(conditional condition: (_) @case.condition consequence: (_) @case.answer) @case
(method body: (body_statement [(binary) (call)] @case.condition @case .))
(when pattern: (_) @case.key body: (_) @case.answer) @case
(in_clause pattern: (_) @case.key body: (_) @case.answer) @case
(pair key: (_) @case.key value: (_) @case.answer) @case
(array (array . (_) @case.key . (_) @case.answer .) @case)

((call method: (_) @_name arguments: (_) @exit.arguments) @exit (#match? @_name "^exit!?$"))
((identifier) @exit (#match? @exit "^exit!?$"))

((constant) @harness (#match? @harness "^(RSpec|Mini[tT]est)$"))
((string) @harness (#match? @harness "^.(rspec|minitest)/|^.RSpec"))
((call method: (_) @_name arguments: (_) @_module) @harness
 (#match? @_name "^require$") (#match? @_module "^.?.(rspec|minitest)\\b"))
((call receiver: (_) @test_mode method: (_) @_name) (#match? @test_mode "^Rails[.]env$") (#match? @_name "^test[?]$"))

((identifier) @introspection (#match? @introspection "^(caller|caller_locations|backtrace|backtrace_locations)$"))
