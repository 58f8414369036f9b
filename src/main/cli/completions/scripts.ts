// Each script only passes on what was typed and lists what comes back. None evaluates or expands a candidate.

/** The exit code with which `muster __complete` leaves it to the shell to list folders. */
export const WANTS_FOLDER = 10
/** The same for files. */
export const WANTS_FILE = 11

const bash = `_muster() {
  local answer line option action
  COMPREPLY=()
  answer=$(MUSTER_LINE=\${COMP_LINE:0:COMP_POINT} MUSTER_WORD=$2 command muster __complete bash 2>/dev/null)
  case $? in
    ${WANTS_FOLDER}) option=dirnames action=directory ;;
    ${WANTS_FILE}) option=default action=file ;;
    *) option= ;;
  esac
  if [ -n "$option" ]; then
    compopt -o "$option" 2>/dev/null && return 0
    # The bash of macOS has no compopt.
    answer=$(compgen -A "$action" -- "$2" | while IFS= read -r line; do printf '%q\\n' "$line"; done)
  fi
  while IFS= read -r line; do
    if [ -n "$line" ]; then COMPREPLY+=("$line"); fi
  done <<<"$answer"
}
complete -F _muster muster
`

const zsh = `#compdef muster
_muster() {
  local answer line
  local -a typed values shown
  typed=("\${(@Q)words[1,CURRENT-1]}" "$PREFIX")
  answer=$(MUSTER_LINE=\${(pj:\\t:)typed} command muster __complete zsh 2>/dev/null)
  case $? in
    ${WANTS_FOLDER}) _files -/; return ;;
    ${WANTS_FILE}) _files; return ;;
  esac
  for line in \${(f)answer}; do
    values+=("\${line%%$'\\t'*}")
    shown+=("\${\${line%$'\\t'}/$'\\t'/  -- }")
  done
  compadd -l -d shown -a values
}
if [[ $funcstack[1] == _muster ]]; then _muster "$@"; else compdef _muster muster; fi
`

const fish = `function __muster_complete
    set -l word (commandline --current-token --cut-at-cursor)
    set -l typed (commandline --current-process --tokenize --cut-at-cursor) "$word"
    set -lx MUSTER_LINE (string join -- \\t $typed | string collect)
    command muster __complete fish 2>/dev/null
    switch $status
        case ${WANTS_FOLDER}
            __fish_complete_directories "$word"
        case ${WANTS_FILE}
            __fish_complete_path "$word"
    end
end
complete --command muster --no-files --arguments '(__muster_complete)'
`

const powershell = `Register-ArgumentCompleter -Native -CommandName muster -ScriptBlock {
  param($word, $command, $cursor)
  $typed = @($command.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object {
    if ($_ -is [System.Management.Automation.Language.StringConstantExpressionAst]) { $_.Value } else { $_.Extent.Text }
  })
  $start = $word.Trim("'", '"')
  $env:MUSTER_LINE = ($typed + $start) -join "\`t"
  $lines = @(muster __complete powershell 2>$null)
  $wantsPath = $LASTEXITCODE -in ${WANTS_FOLDER}, ${WANTS_FILE}
  $env:MUSTER_LINE = $null
  if ($wantsPath) { return }
  foreach ($line in $lines) {
    $value, $description = $line.Split("\`t") | ForEach-Object { [uri]::UnescapeDataString($_) }
    if (-not $value.StartsWith($start, [StringComparison]::OrdinalIgnoreCase)) { continue }
    $text = $value
    if ($value -cnotmatch '^-{0,2}[A-Za-z][A-Za-z0-9/-]*$') {
      $text = "'" + [System.Management.Automation.Language.CodeGeneration]::EscapeSingleQuotedStringContent($value) + "'"
    }
    [System.Management.Automation.CompletionResult]::new($text, $value, 'ParameterValue', "$description ")
  }
}
`

export const SCRIPTS = { bash, zsh, fish, powershell }
export type Shell = keyof typeof SCRIPTS
