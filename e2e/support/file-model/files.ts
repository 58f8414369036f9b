export interface File {
  /** Its content, or where it points. */
  bytes: string
  /** Its permissions, or `LINK`. */
  mode: number
  /** Marks a prediction that holds only as git sees it: any line ends, and any mode with the same executable bit. */
  isLoose?: boolean
}
export type Files = Record<string, File>

export const LINK = 0o120000
export const SLOTS = 4
/** Far enough apart that each slot is a hunk of its own, and merges by itself. */
const SPACING = 8
/** Outgrows an archive's budget for ignored files. */
export const LARGE_PATH = 'cache/large.txt'
export const LARGE_BYTES = 64_000
/** Each slot of `.gitignore` holds its rule or a comment. */
export const RULES = ['.env', 'cache/', 'data/', '*.log']

export const pathsIn = (...all: Files[]) => [...new Set(all.flatMap((files) => Object.keys(files)))].sort()
export const linesIn = (text: string): string[] => text.match(/line-\d+-by-\w+/g) ?? []
export const hasCrlf = (file?: File) => Boolean(file?.bytes.includes('\r'))

/** Only its slots are ever edited. The rest names the path, so that git takes no file for a renamed one. */
export function textFile(path: string, slots: string[]): File {
  const lines = slots.flatMap((line, slot) => [
    line,
    ...Array.from({ length: SPACING - 1 }, (_, index) => `# ${path} ${slot}.${index}`),
  ])
  if (path === LARGE_PATH) lines.push('#'.repeat(LARGE_BYTES))
  return { bytes: `${lines.join('\n')}\n`, mode: 0o644 }
}

export function withSlot(file: File, slot: number, line: string): File {
  const lines = file.bytes.split('\n').with(slot * SPACING, line + (hasCrlf(file) ? '\r' : ''))
  return { ...file, bytes: lines.join('\n') }
}

export const ruleLine = (slot: number, isOn: boolean) => `${isOn ? '' : '# '}${RULES[slot]}`

export function matchesRule(files: Files, path: string): boolean {
  const lines = files['.gitignore']?.bytes.split(/\r?\n/) ?? []
  return RULES.filter((rule) => lines.includes(rule)).some((rule) =>
    rule.startsWith('*') ? path.endsWith(rule.slice(1)) : path.startsWith(rule),
  )
}

/** As git stores it under `* text=auto`. */
export function asStored(file?: File): File | undefined {
  if (!file) return undefined
  const mode = file.mode === LINK ? LINK : file.mode & 0o100 ? 0o755 : 0o644
  return { bytes: file.bytes.replaceAll('\r', ''), mode }
}

export const isSame = (a?: File, b?: File) => a?.bytes === b?.bytes && a?.mode === b?.mode
export const isSameToGit = (a?: File, b?: File) => isSame(asStored(a), asStored(b))
export const changedPaths = (a: Files, b: Files) => pathsIn(a, b).filter((path) => !isSame(a[path], b[path]))
export const loosely = (file?: File): File | undefined => file && { ...file, isLoose: true }

/** `files` with what `fileAt` gives for each of `paths`. Nothing means that it is removed. */
export function replacing(files: Files, paths: string[], fileAt: (path: string) => File | undefined): Files {
  const result = { ...files }
  for (const path of paths) {
    const file = fileAt(path)
    if (file) result[path] = file
    else delete result[path]
  }
  return result
}

export function describeFile(file?: File): string {
  if (!file) return 'nothing'
  const lines = file.bytes.split(/\r?\n/).filter((line) => line && !line.startsWith('#'))
  const kind = file.mode === LINK ? 'link' : file.mode.toString(8)
  return `${kind}${hasCrlf(file) ? ' CRLF' : ''} [${lines.join(' ').slice(0, 200)}]`
}
