([(if condition: (_) @condition) (elsif condition: (_) @condition) (unless condition: (_) @condition)
  (if_modifier condition: (_) @condition) (unless_modifier condition: (_) @condition)
  (conditional condition: (_) @condition)]
 (#replace! "false" "true"))
((while condition: (_) @condition) (#replace! "false"))

((binary operator: _ @operator)
 (#swap! "<" "<=" "<" ">=" "<=" "<" "<=" ">" ">" ">=" ">" "<=" ">=" ">" ">=" "<"
         "==" "!=" "!=" "==" "=~" "!~" "!~" "=~" "&&" "||" "||" "&&" "and" "or" "or" "and"
         "+" "-" "-" "+" "*" "/" "/" "*" "%" "*" "**" "*" "&" "|" "|" "&"))
((operator_assignment operator: _ @operator) (#swap! "+=" "-=" "-=" "+=" "*=" "/=" "/=" "*=" "|=" "&=" "&=" "|=" "||=" "&&="))
((unary operator: _ @operator) (#swap! "!" "" "not" "" "-" "+"))
((range operator: _ @operator) (#swap! ".." "..." "..." ".."))

([(integer) (float)] @literal (#replace! "$0.+(1)"))
([(true) (false)] @literal (#swap! "true" "false" "false" "true"))
((string) @literal (#replace! "\"mutated\""))

((return (argument_list) @return) (#not-match? @return "^(nil|true|false)$") (#replace! "nil"))
([(method body: (body_statement (_) @return .)) (singleton_method body: (body_statement (_) @return .))]
 (#not-match? @return "^(nil$|true$|false$|#|(rescue|ensure|else|raise|fail)\\b)")
 (#replace! "nil"))
([(method body: (body_statement (call) @call . (_))) (singleton_method body: (body_statement (call) @call . (_)))
  (then (call) @call) (else (call) @call) (do_block body: (body_statement (call) @call))
  (if_modifier body: (call) @call) (unless_modifier body: (call) @call)]
 (#not-match? @call "^(raise|fail)\\b")
 (#replace! "nil"))
((call !receiver method: (_) @_name) @raise (#match? @_name "^(raise|fail)$") (#replace! "nil" "raise(\"mutated\")"))
