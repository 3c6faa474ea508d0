; Go refuses a variable or an import that is not used, so each mutant keeps the code that it switches off.

((if_statement condition: (_) @condition) (#replace! "false && ($0)" "true || ($0)"))

((binary_expression operator: _ @operator)
 (#swap! "<" "<=" "<" ">=" "<=" "<" "<=" ">" ">" ">=" ">" "<=" ">=" ">" ">=" "<"
         "==" "!=" "!=" "==" "&&" "||" "||" "&&"
         "+" "-" "-" "+" "*" "/" "/" "*" "%" "*" "&" "|" "|" "&" "^" "&" "<<" ">>" ">>" "<<"))
((assignment_statement operator: _ @operator) (#swap! "+=" "-=" "-=" "+=" "*=" "/=" "/=" "*=" "|=" "&=" "&=" "|="))
([(inc_statement "++" @operator) (dec_statement "--" @operator)] (#swap! "++" "--" "--" "++"))
((unary_expression operator: _ @operator) (#swap! "!" "" "-" "+"))

([(int_literal) (float_literal)] @literal (#replace! "($0 + 1)"))
([(true) (false)] @literal (#swap! "true" "false" "false" "true"))
((interpreted_string_literal) @literal (#not-match? @literal "%") (#replace! "\"mutated\""))

((_ result: (type_identifier) @_type body: (block (statement_list (return_statement (expression_list) @return))))
 (#match? @_type "^(u?int|float)[0-9]*$") (#replace! "($0) + 1"))
((_ result: (type_identifier) @_type body: (block (statement_list (return_statement (expression_list) @return))))
 (#match? @_type "^string$") (#replace! "($0)[:0]"))
((_ result: (type_identifier) @_type body: (block (statement_list (return_statement (expression_list) @return))))
 (#match? @_type "^bool$") (#replace! "!($0)"))

((expression_statement (call_expression)) @call (#not-match? @call "^panic[(]") (#replace! "if false { $0 }"))
((expression_statement (call_expression)) @raise (#match? @raise "^panic[(]") (#replace! "if false { $0 }"))
((return_statement (expression_list (_) @raise .))
 (#match? @raise "^(err$|Err[A-Z]\\w*$|errors[.]New[(]|fmt[.]Errorf[(])")
 (#replace! "func(error) error { return nil }($0)"))
