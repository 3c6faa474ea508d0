; Also for TypeScript, so it names only what the three grammars share.

([(if_statement condition: (parenthesized_expression (_) @condition)) (ternary_expression condition: (_) @condition)]
 (#replace! "false" "true"))
((while_statement condition: (parenthesized_expression (_) @condition)) (#replace! "false"))

((binary_expression operator: _ @operator)
 (#swap! "<" "<=" "<" ">=" "<=" "<" "<=" ">" ">" ">=" ">" "<=" ">=" ">" ">=" "<"
         "==" "!=" "!=" "==" "===" "!==" "!==" "===" "&&" "||" "||" "&&" "??" "&&"
         "+" "-" "-" "+" "*" "/" "/" "*" "%" "*" "&" "|" "|" "&" "^" "&" "<<" ">>" ">>" "<<" "**" "*"))
((augmented_assignment_expression operator: _ @operator) (#swap! "+=" "-=" "-=" "+=" "*=" "/=" "/=" "*=" "|=" "&=" "&=" "|="))
((update_expression operator: _ @operator) (#swap! "++" "--" "--" "++"))
((unary_expression operator: _ @operator) (#swap! "!" "" "-" "+"))

((number) @literal (#not-match? @literal "n$") (#replace! "($0 + 1)"))
([(true) (false)] @literal (#swap! "true" "false" "false" "true"))
([(string) (template_string)] @literal (#not-match? @literal "^.use (strict|client|server).$") (#replace! "\"mutated\""))

((return_statement (_) @return) (#not-match? @return "^(undefined|true|false|/[/*])") (#replace! "undefined"))
((arrow_function body: (_) @return) (#not-match? @return "^([{]|undefined$)") (#replace! "undefined"))
((expression_statement [(call_expression) (await_expression)] @call) (#not-match? @call "^super[(]") (#replace! "void 0"))
((throw_statement) @raise (#replace! "{}" "throw new Error(\"mutated\");"))
