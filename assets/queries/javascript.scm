; Also for TypeScript, so it names only what the three grammars share.

(number) @number
[(true) (false)] @boolean
(string) @string
((template_string) @string (#not-match? @string "[$][{]"))

(function_declaration name: (_) @function.name parameters: (_) @function.parameters body: (_) @function.body) @function
(method_definition name: (_) @function.name parameters: (_) @function.parameters body: (_) @function.body) @function
(_ . (variable_declarator
  name: (_) @function.name
  value: [(arrow_function parameters: (_)? @function.parameters body: (_) @function.body)
          (function_expression parameters: (_) @function.parameters body: (_) @function.body)]) .) @function
(expression_statement (assignment_expression
  left: (member_expression property: (_) @function.name)
  right: [(arrow_function parameters: (_)? @function.parameters body: (_) @function.body)
          (function_expression parameters: (_) @function.parameters body: (_) @function.body)])) @function
(pair
  key: (_) @function.name
  value: [(arrow_function parameters: (_)? @function.parameters body: (_) @function.body)
          (function_expression parameters: (_) @function.parameters body: (_) @function.body)]) @function

(formal_parameters (_) @local)
(arrow_function parameter: (_) @local)
(variable_declarator name: (_) @local)
(for_in_statement left: (_) @local)

(variable_declarator name: (identifier) @binding.name value: (_) @binding.value) @binding

(import_statement source: (_) @import.module) @import
((_ . (variable_declarator value: (call_expression function: (_) @_name arguments: (arguments (string) @import.module))) .) @import
 (#match? @_name "^require$"))

((call_expression function: (_) @_name arguments: (arguments . [(string) (template_string)] @test.name . (_))) @test
 (#match? @_name "^([xf]?(it|test)|x?specify|tape)$|^(it|test|specify|tape)[.](only|skip|concurrent|each|failing|fails)\\b"))
; A subtest. A pattern's test() takes no function.
((call_expression
   function: (member_expression object: (identifier) property: (_) @_name)
   arguments: (arguments . [(string) (template_string)] @test.name [(arrow_function) (function_expression)] .)) @test
 (#match? @_name "^test$"))
((call_expression function: (_) @_name arguments: (arguments . (string) @label)) (#match? @_name "^(describe|suite|context)$"))
((call_expression function: (identifier) @_name) @fixture (#match? @_name "^before(Each|All)?$"))

((call_expression
   function: (member_expression object: (call_expression function: (_) @_expect) @equals.left property: (_) @_matcher)
   arguments: (arguments . (_) @equals.right .)) @equals
 (#match? @_expect "^expect$")
 (#match? @_matcher "^to(Be|Equal|StrictEqual)$"))
; Chai, whose words between the value and the matcher are members.
((call_expression
   function: (member_expression
     object: [(member_expression object: (call_expression function: (_) @_expect) @equals.left)
              (member_expression object: (member_expression object: (call_expression function: (_) @_expect) @equals.left))
              (member_expression object: (member_expression object: (member_expression object: (call_expression function: (_) @_expect) @equals.left)))]) @_chain
   arguments: (arguments . (_) @equals.right)) @equals
 (#match? @_expect "^(chai[.])?expect$")
 (#match? @_chain "[)](\\s*[.](to|be|deep))+\\s*[.](equals?|eqls?|eq)$"))
; tape and node-tap, whose test object is by custom t, st, s2t and so on.
((call_expression function: (_) @_name arguments: (arguments . (_) @equals.left . (_) @equals.right)) @equals
 (#match? @_name "^(s*\\d?t{1,3}\\d?|test|tap)[.](equals?|isEqual|is|strictEquals|deepEquals?|isEquivalent|same|strictSame)$"))
((call_expression function: (_) @_name arguments: (arguments . (_) @equals.left . (_) @equals.right)) @equals
 (#match? @_name "^((t[.])?assert[.](strict[.])?(equal|deepEqual)|(.*[.])?(strictEqual|deepStrictEqual))$"))
((call_expression function: (_) @_name arguments: (arguments . (binary_expression left: (_) @equals.left "===" right: (_) @equals.right))) @equals
 (#match? @_name "^assert([.]ok)?$"))

(if_statement condition: (_) @case.condition consequence: (_) @case.answer) @case
(ternary_expression condition: (_) @case.condition consequence: (_) @case.answer) @case
(return_statement [(binary_expression) (call_expression)] @case.condition) @case
(arrow_function body: [(binary_expression) (call_expression)] @case.condition) @case
(switch_case value: (_) @case.key . body: (_) @case.answer) @case
(pair key: (_) @case.key value: (_) @case.answer) @case
(array (array . (_) @case.key . (_) @case.answer .) @case)
((call_expression function: (member_expression property: (_) @_name) arguments: (arguments . (_) @case.key . (_) @case.answer .)) @case
 (#match? @_name "^set$"))

((call_expression function: (_) @_name arguments: (_) @exit.arguments) @exit (#match? @_name "^process[.](exit|reallyExit)$"))

((member_expression) @harness
 (#match? @harness "^(jest[.]\\w+|vi[.](mock|fn|spyOn|stubGlobal)|expect[.](extend|[gs]etState|addEqualityTesters)|process[.]env[.](JEST_WORKER_ID|MOCHA_WORKER_ID|VITEST\\w*|NODE_TEST_CONTEXT))$"))
((assignment_expression left: (member_expression) @harness)
 (#match? @harness "^((globalThis|global|window)[.](expect|it|test|describe)|(assert|require[(].(node:)?assert[^)]*[)])[.].*)$"))
((import_statement source: (_) @harness) (#match? @harness "^.(node:test|vitest|@jest/.*|@vitest/.*|expect|chai|mocha|tape).$"))
((call_expression function: (_) @_name arguments: (arguments (string) @harness))
 (#match? @_name "^(require|import)$")
 (#match? @harness "^.(node:test|vitest|@jest/.*|@vitest/.*|expect|chai|mocha|tape).$"))
((binary_expression left: (member_expression property: (_) @test_mode) right: (string) @_value)
 (#match? @test_mode "^NODE_ENV$") (#match? @_value "^.test.$"))

((property_identifier) @introspection (#match? @introspection "^(stack|caller|captureStackTrace|getCallSites?)$"))
