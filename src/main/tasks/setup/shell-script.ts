import { powerShellScript } from './powershell-script'

/** Runs `muster.json` commands in order, stopping at the first that fails. They are shared, so they get the system's shell. */
export function shellScript(
  commands: string[],
  platform: NodeJS.Platform,
  { isQuiet = false } = {},
): string[] {
  if (platform === 'win32') return powerShellScript(commands, isQuiet)
  // Each command is an argument, and is shown before it runs. `cd` and `export` carry over to the next.
  const show = isQuiet ? '' : `printf '\\033[2m$ %s\\033[0m\\n' "$muster_command"; `
  const script = `for muster_command do ${show}eval "$muster_command" || exit; done`
  return ['bash', '-c', script, 'muster', ...commands]
}
