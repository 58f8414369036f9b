/** Runs `muster.json` commands in order, stopping at the first that fails. They are shared, so they get the system's shell. */
export function shellScript(
  commands: string[],
  platform: NodeJS.Platform,
  { isQuiet = false } = {},
): string[] {
  if (platform === 'win32') {
    const script = commands
      .map((command) => `${command}\nif (-not $?) { exit [Math]::Max(1, $LASTEXITCODE) }`)
      .join('\n')
    return [
      'powershell.exe',
      '-NoProfile',
      '-EncodedCommand',
      Buffer.from(script, 'utf16le').toString('base64'),
    ]
  }
  // Each command is an argument, and is shown before it runs. `cd` and `export` carry over to the next.
  const show = isQuiet ? '' : `printf '\\033[2m$ %s\\033[0m\\n' "$muster_command"; `
  const script = `for muster_command do ${show}eval "$muster_command" || exit; done`
  return ['bash', '-c', script, 'muster', ...commands]
}
