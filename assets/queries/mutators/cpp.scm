; A build may treat an unused variable as an error, so each mutant keeps the code that it switches off.

([(if_statement condition: (condition_clause value: (expression) @condition))
  (conditional_expression condition: (_) @condition)]
 (#replace! "0 && ($0)" "1 || ($0)"))

((binary_expression operator: _ @operator)
 (#swap! "<" "<=" "<" ">=" "<=" "<" "<=" ">" ">" ">=" ">" "<=" ">=" ">" ">=" "<"
         "==" "!=" "!=" "==" "&&" "||" "||" "&&"
         "+" "-" "-" "+" "*" "/" "/" "*" "%" "*" "&" "|" "|" "&" "^" "&"))
((assignment_expression operator: _ @operator) (#swap! "+=" "-=" "-=" "+=" "*=" "/=" "/=" "*=" "|=" "&=" "&=" "|="))
((update_expression operator: _ @operator) (#swap! "++" "--" "--" "++"))
((unary_expression operator: _ @operator) (#swap! "!" "" "-" "+"))

((number_literal) @literal (#replace! "($0 + 1)"))
([(true) (false)] @literal (#swap! "true" "false" "false" "true"))
((string_literal) @literal (#match? @literal "^\"[^%{]*$") (#replace! "\"mutated\""))

((function_definition type: [(primitive_type) (sized_type_specifier)] declarator: (function_declarator)
   body: (compound_statement (return_statement (_) @return)))
 (#replace! "!($0)"))

((expression_statement (call_expression)) @call (#replace! "{ if (0) $0 }"))
((throw_statement) @raise (#replace! "{ if (0) $0 }"))
