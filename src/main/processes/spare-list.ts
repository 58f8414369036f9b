import type { ProcessInfo } from './system'

function matchesPattern(text: string, pattern: string): boolean {
  const [first = '', ...rest] = pattern.split('*')
  const last = rest.pop() ?? ''
  let position = first.length
  for (const part of rest) {
    position = text.indexOf(part, position)
    if (position < 0) return false
    position += part.length
  }
  return text.startsWith(first) && text.endsWith(last) && text.length - last.length >= position
}

const SHELLS = /^-?(sh|bash|zsh|dash|fish|ksh|mksh|csh|tcsh|nu|elvish|xonsh|pwsh|powershell|cmd)$/

export const isShellName = (name: string): boolean => SHELLS.test(name.toLowerCase())

/** Whether a program is the user's to keep. An entry is a name, or a pattern with `*` for the command line. */
export function isSpared(info: ProcessInfo, spareList: readonly string[]): boolean {
  const argv = info.argv().map((word) => word.toLowerCase())
  // A headless browser belongs to a test or a tool, so it is never spared.
  if (argv.some((word) => /(^| )--?headless\b/.test(word))) return false
  const names = [info.name.toLowerCase(), argv[0]?.split(/[\\/]/).at(-1)]
  return spareList.some((written) => {
    const entry = written.toLowerCase()
    if (!entry.includes('*')) return names.includes(entry.replace(/\.exe$/, ''))
    // A shell's arguments are a script, which may merely mention a spared program.
    return !isShellName(info.name) && matchesPattern(argv.join(' '), entry)
  })
}
