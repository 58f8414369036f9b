// Makes text safe to put into an agent's input box.
import { inQuotes } from '../processes/windows/command-line'

const PASTE_START = '\x1b[200~'
const PASTE_END = '\x1b[201~'
/** A terminal in line mode drops what is beyond 1,024 bytes on macOS. */
const LONGEST_TYPED_BYTES = 1000

/** Of a Windows command line. The rest is left to the agent's flags. */
const LONGEST_ARGUMENT = 20_000

export const fitsCommandLine = (prompt = ''): boolean =>
  process.platform !== 'win32' || inQuotes(prompt).length <= LONGEST_ARGUMENT

/** Line breaks as LF, and no other control character but the tab. */
export const withoutKeys = (text: string): string =>
  text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '')

/** Agents run a prompt that starts with `!` as a shell command, without approval. They trim first, so a space is no guard. */
export const withoutBang = (text: string): string => text.replace(/^([\s\p{Cf}]*)!/u, '$1\\!')

export function asPlainPrompt(text: string): string {
  const plain = withoutBang(withoutKeys(text)).replace(/^([\s\p{Cf}]*)\//u, '$1\\/')
  // These endings open a list of completions, or escape the Enter.
  return /(?:^|\s)[@$/]\S{0,300}$|\\$/.test(plain.slice(-302)) ? `${plain} ` : plain
}

export const asPaste = (text: string): string => PASTE_START + asPlainPrompt(text) + PASTE_END

/** What to type into a program that takes no pastes, if the text is one short line. */
export function asTypedLine(text: string): string | undefined {
  const line = asPlainPrompt(text.trim()).replaceAll('\t', ' ')
  return line.includes('\n') || Buffer.byteLength(line) > LONGEST_TYPED_BYTES ? undefined : line
}
