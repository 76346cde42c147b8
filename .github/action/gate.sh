#!/usr/bin/env bash
# Runs the gate with the action's inputs. It must work in macOS's bash 3.2.
set -euo pipefail

command=(spritespec run --annotations)

# Adds the words of an input to the command. Quotes keep spaces, and nothing else is special: a shell or xargs
# would take the backslashes out of a Windows path.
add_words() {
  local input=$1 rest=$2 word
  local blanks='^[[:space:]]*(.*)' piece="^(\"([^\"]*)\"|'([^']*)'|([^\"'[:space:]]+))(.*)"
  while [[ $rest =~ $blanks ]] && rest=${BASH_REMATCH[1]} && [[ $rest ]]; do
    word=
    while [[ $rest =~ $piece ]]; do
      word+=${BASH_REMATCH[2]}${BASH_REMATCH[3]}${BASH_REMATCH[4]}
      rest=${BASH_REMATCH[5]}
    done
    if [[ $rest == [\"\']* ]]; then
      echo "::error::A quote in the input \`$input\` is never closed."
      exit 2
    fi
    command+=("$word")
  done
}

[[ -z $INPUT_BASELINE ]] || command+=(--baseline "$INPUT_BASELINE")
add_words arguments "$INPUT_ARGUMENTS"
command+=(--)
add_words adapter "$INPUT_ADAPTER"

# Git's bash for Windows would otherwise rewrite an argument such as /p:Name as a path.
MSYS2_ARG_CONV_EXCL='*' exec "${command[@]}"
