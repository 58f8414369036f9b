// A `muster.json` is shared between systems, so PowerShell is taught the little of bash that most of them use.

const PREAMBLE = [
  // `$MUSTER_PORT` is otherwise a variable of its own, and empty.
  'Get-ChildItem env:MUSTER_* | ForEach-Object { Set-Variable $_.Name $_.Value }',
  // Each also has a `.ps1`, which comes first and swallows a `--`.
  "foreach ($muster_name in 'npm', 'npx', 'pnpm', 'yarn') { if (Get-Command ($muster_name + '.cmd') -ErrorAction Ignore) { Set-Alias $muster_name ($muster_name + '.cmd') } }",
]
const FOR_A_PIPE = [
  "$ProgressPreference = 'SilentlyContinue'",
  '[Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)',
]
/** Under `2>&1`, Windows PowerShell counts a program as failed for merely writing to its standard error. */
const EXIT_IF_FAILED =
  "if (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE } elseif ($Error[0].FullyQualifiedErrorId -notlike 'NativeCommandError*') { exit 1 } }"
const ASSIGNMENT = /^([A-Za-z_]\w*)=([\w$./:@-]*) +(?=\S)/

const quoted = (text: string): string => `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`

/** In `-p $MUSTER_PORT:80`, PowerShell would take the name for a drive's, and pass nothing. */
const withBraces = (command: string): string =>
  command.replace(/'[^']*'|"(?:`.|[^"`])*"|[^'"]+/gs, (text) =>
    text.startsWith("'") ? text : text.replace(/(?<!`)\$(MUSTER_\w+):(?!:)/g, '$${$1}:'),
  )

/** The PowerShell of a stock Windows has no `&&`. A plain chain means the same as its parts in order. */
function chainOf(command: string): string[] {
  const bare = command.replace(/'[^']*'|"(?:`.|[^"`])*"/gs, (text) => '_'.repeat(text.length))
  if (/[;(){}#`\n]|\|\|/.test(bare)) return [command]
  const cuts = Array.from(bare.matchAll(/&&/g), ({ index }) => index)
  return [-2, ...cuts].map((cut, at) => command.slice(cut + 2, cuts[at]).trim())
}

/** `NAME=value command` sets the variable for that command alone. */
function statementsOf(command: string): string[] {
  const [assignment, name, value] = ASSIGNMENT.exec(command) ?? []
  if (!assignment) return [command, EXIT_IF_FAILED]
  return [
    `$muster_was_${name} = $env:${name}; $env:${name} = "${value}"`,
    ...statementsOf(command.slice(assignment.length)),
    `$env:${name} = $muster_was_${name}`,
  ]
}

export function powerShellScript(commands: string[], isQuiet: boolean): string[] {
  const script = [
    ...PREAMBLE,
    ...(isQuiet ? FOR_A_PIPE : []),
    ...commands.flatMap((command) => [
      ...(isQuiet ? [] : [`Write-Host -ForegroundColor DarkGray ${quoted(`$ ${command}`)}`]),
      ...chainOf(command).flatMap(statementsOf).map(withBraces),
    ]),
    'exit 0',
  ]
  // A stock desktop refuses every script, a project's own included. An encoded command would get its errors as XML.
  const flags = ['-NoProfile', '-ExecutionPolicy', 'Bypass', ...(isQuiet ? ['-NonInteractive'] : [])]
  return ['powershell.exe', ...flags, '-Command', script.join('\n')]
}
