((if_expression condition: (_) @condition) (#not-match? @condition "\\blet\\b") (#replace! "false && ($0)" "true || ($0)"))

((binary_expression operator: _ @operator)
 (#swap! "<" "<=" "<" ">=" "<=" "<" "<=" ">" ">" ">=" ">" "<=" ">=" ">" ">=" "<"
         "==" "!=" "!=" "==" "&&" "||" "||" "&&"
         "+" "-" "-" "+" "*" "/" "/" "*" "%" "*" "&" "|" "|" "&" "^" "&" "<<" ">>" ">>" "<<"))
((compound_assignment_expr operator: _ @operator) (#swap! "+=" "-=" "-=" "+=" "*=" "/=" "/=" "*=" "|=" "&=" "&=" "|="))
((unary_expression ["!" "-"] @operator) (#replace! ""))
((range_expression (_) . [".." "..="] @operator . (_)) (#swap! ".." "..=" "..=" ".."))

((integer_literal) @literal (#replace! "($0 + 1)"))
((float_literal) @literal (#replace! "($0 + 1.0)"))
((boolean_literal) @literal (#swap! "true" "false" "false" "true"))
((string_literal) @literal (#match? @literal "^\"[^{]*$") (#replace! "\"mutated\""))

((function_item return_type: (_) @_type body: (block (_) @return .))
 (#match? @_type "^([iuf](size|[0-9]+)|bool|String|(Option|Vec)<.*)$") (#not-match? @return "^/[/*]|;$")
 (#replace! "Default::default()"))
((expression_statement (call_expression)) @call (#replace! "if false { $0 }"))
((expression_statement [(macro_invocation) (return_expression)]) @raise
 (#match? @raise "^((panic|assert\\w*|bail|ensure)!|return Err[(])") (#replace! "if false { $0 }"))
