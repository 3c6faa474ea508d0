# Takes the modules' paths and folders, a coverage profile of start-up alone, and the profile of the test `title`.
# Prints coverage events for the blocks that ran more often in the test.

function quoted(text) {
  gsub(/[\\"]/, "\\\\&", text)
  return "\"" text "\""
}

# A profile names a file by its package's import path.
function source_of(name,    module, longest) {
  for (module in folders) if (index(name, module "/") == 1 && length(module) > length(longest)) longest = module
  return longest == "" ? name : folders[longest] substr(name, length(longest) + 1)
}

function emit(name) {
  printf "{\"event\":\"coverage\",\"title\":%s,\"source\":%s,\"lines\":\"%s\"}\n", quoted(title), quoted(source_of(name)),
    lines[name]
  lines[name] = ""
}

FILENAME == ARGV[1] { folders[$1] = substr($0, length($1) + 2); next }

# As in "shop/cart.go:3.20,5.2 1 7", where the last number is the count.
match($0, /:[0-9]+\.[0-9]+,[0-9]+\.[0-9]+ /) {
  block = substr($0, 1, RSTART + RLENGTH - 1)
  if (FILENAME == ARGV[2]) { at_start_up[block] = $NF; next }
  if ($NF + 0 <= at_start_up[block] + 0) next
  name = substr($0, 1, RSTART - 1)
  split(substr($0, RSTART + 1, RLENGTH - 2), position, /[.,]/)
  lines[name] = lines[name] position[1] "-" position[3] ","
  if (length(lines[name]) > 8000) emit(name)
}

END { for (name in lines) if (lines[name] != "") emit(name) }
