([(if_statement condition: (_) @condition) (elif_clause condition: (_) @condition) (if_clause (_) @condition)
  (conditional_expression . (_) . (_) @condition)]
 (#replace! "False" "True"))
((while_statement condition: (_) @condition) (#replace! "False"))

((comparison_operator operators: _ @operator)
 (#swap! "<" "<=" "<" ">=" "<=" "<" "<=" ">" ">" ">=" ">" "<=" ">=" ">" ">=" "<"
         "==" "!=" "!=" "==" "is" "is not" "is not" "is" "in" "not in" "not in" "in"))
((binary_operator operator: _ @operator) (#swap! "+" "-" "-" "+" "*" "/" "/" "*" "%" "*" "&" "|" "|" "&" "^" "&" "<<" ">>" ">>" "<<" "//" "*" "**" "*"))
((augmented_assignment operator: _ @operator) (#swap! "+=" "-=" "-=" "+=" "*=" "/=" "/=" "*=" "|=" "&=" "&=" "|="))
((boolean_operator operator: _ @operator) (#swap! "and" "or" "or" "and"))
((not_operator "not" @operator) (#replace! ""))
((unary_operator operator: "-" @operator) (#replace! "+"))
([(break_statement) (continue_statement)] @operator (#swap! "break" "continue" "continue" "break"))

([(integer) (float)] @literal (#replace! "($0 + 1)"))
([(true) (false)] @literal (#swap! "True" "False" "False" "True"))
((string) @literal (#not-match? @literal "^[rR]?[bB]") (#replace! "\"mutated\""))
((string) @literal (#match? @literal "^[rR]?[bB]") (#replace! "b\"mutated\""))

((return_statement (_) @return) (#not-match? @return "^(None|True|False)$") (#replace! "None"))
((expression_statement . [(call) (await)] @call .) (#replace! "pass"))
([(raise_statement) (assert_statement)] @raise (#replace! "pass"))
((raise_statement) @raise (#replace! "raise Exception()"))
