import { oneLine } from '@shared/text'

const TITLE_LENGTH = 60
/** In code points. Even four bytes each stays well inside a file name's 255. */
const SLUG_LENGTH = 40
const RESERVED_ON_WINDOWS = /^(con|prn|aux|nul|com\d|lpt\d)$/

/** A prompt's first sentence, without Markdown marks. */
export function titleFromPrompt(prompt: string): string {
  const line =
    prompt.split('\n').find((candidate) => /[\p{L}\p{N}]/u.test(candidate) && !candidate.startsWith('```')) ??
    prompt
  const sentence = line.replace(/^[\s#>*-]+/, '').split(/(?<=[\p{L}\p{N}]{3})[.!](?:\s|$)|[。！]/u)[0] ?? ''
  if (oneLine(sentence, TITLE_LENGTH + 1).length <= TITLE_LENGTH) return oneLine(sentence, TITLE_LENGTH)
  return oneLine(sentence, TITLE_LENGTH).replace(/(?<=.{30}) \S*…$/u, '…')
}

/** A name that is safe as a branch and as a folder on every system. Letters of any script are kept. */
export function slugOf(title: string, fallback = 'task'): string {
  const words = title
    .normalize('NFKD')
    .replace(/(?<=\p{Script=Latin})\p{M}+|['’]|\p{Variation_Selector}/gu, '')
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu)
  const whole = Array.from(words?.join('-') ?? '')
  const cut = whole.slice(0, SLUG_LENGTH).join('')
  const endsMidWord = whole.length > SLUG_LENGTH && whole[SLUG_LENGTH] !== '-'
  const slug = (endsMidWord ? cut.replace(/(?<=.{16})-[^-]*$/u, '') : cut).replace(/-$/, '')
  return RESERVED_ON_WINDOWS.test(slug) ? `${slug}-${fallback}` : slug || fallback
}

/** `name`, or `name-2` and so on. */
export function firstFree(name: string, isTaken: (candidate: string) => boolean): string {
  for (let number = 1; ; number++) {
    const candidate = number === 1 ? name : `${name}-${number}`
    if (!isTaken(candidate)) return candidate
  }
}

/** A branch named like the prefix's folder rules that folder out. */
export function usablePrefix(prefix: string, existing: readonly string[]): string {
  const isBlocked = existing.some((name) => prefix.toLowerCase().startsWith(`${name.toLowerCase()}/`))
  return isBlocked ? prefix.replaceAll('/', '-') : prefix
}

/** Git stores branches as files, so "a" rules out "a/b", and on macOS and Windows "A" as well. */
export function clashes(branch: string, existing: readonly string[]): boolean {
  const wanted = `${branch.toLowerCase()}/`
  return existing.some((name) => {
    const other = `${name.toLowerCase()}/`
    return other.startsWith(wanted) || wanted.startsWith(other)
  })
}
