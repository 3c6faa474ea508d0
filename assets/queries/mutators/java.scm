([(if_statement condition: (parenthesized_expression (_) @condition)) (ternary_expression condition: (_) @condition)]
 (#replace! "false" "true"))

((binary_expression operator: _ @operator)
 (#swap! "<" "<=" "<" ">=" "<=" "<" "<=" ">" ">" ">=" ">" "<=" ">=" ">" ">=" "<"
         "==" "!=" "!=" "==" "&&" "||" "||" "&&"
         "+" "-" "-" "+" "*" "/" "/" "*" "%" "*" "&" "|" "|" "&" "^" "&" "<<" ">>" ">>" "<<"))
((assignment_expression operator: _ @operator) (#swap! "+=" "-=" "-=" "+=" "*=" "/=" "/=" "*=" "|=" "&=" "&=" "|="))
((update_expression ["++" "--"] @operator) (#swap! "++" "--" "--" "++"))
((unary_expression operator: _ @operator) (#swap! "!" "" "-" "+"))

([(decimal_integer_literal) (decimal_floating_point_literal)] @literal (#replace! "($0 + 1)"))
([(true) (false)] @literal (#swap! "true" "false" "false" "true"))
((string_literal) @literal (#replace! "\"mutated\""))

((method_declaration type: [(integral_type) (floating_point_type)] body: (block (return_statement (_) @return)))
 (#replace! "0"))
((method_declaration type: (boolean_type) body: (block (return_statement (_) @return))) (#replace! "!($0)"))
((method_declaration type: [(type_identifier) (generic_type) (array_type)] body: (block (return_statement (_) @return)))
 (#replace! "null"))

((expression_statement (method_invocation)) @call (#replace! "{}"))
((throw_statement) @raise (#replace! "{ if (false) $0 }" "throw new RuntimeException();"))
