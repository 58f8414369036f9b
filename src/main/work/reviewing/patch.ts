import { diffLines } from '@shared/diff-lines'
import type { DiffLine } from '@shared/diff-lines'

export interface FilePatch {
  header: string
  lines: DiffLine[]
}

const MARKS: Partial<Record<DiffLine['kind'], string>> = { added: '+', removed: '-', same: ' ' }

export function splitPatch(patch: string): FilePatch[] {
  // Not `^`, which would also match after a carriage return inside a line.
  return patch.split(/\n(?=diff --git )/).map((section) => {
    const start = section.indexOf('\n@@')
    return start < 0
      ? { header: section, lines: [] }
      : { header: section.slice(0, start), lines: diffLines(section.slice(start + 1)) }
  })
}

/** Models miscount from a hunk's header, so each line is given its number. */
export function withNumbers(files: FilePatch[]): string {
  const numbered = ({ kind, text, before, after }: DiffLine): string =>
    MARKS[kind] ? `${String(after ?? before).padStart(5)} ${MARKS[kind]}${text}` : text
  return files.map(({ header, lines }) => [header, ...lines.map(numbered)].join('\n')).join('\n')
}

export function removedLine(
  files: FilePatch[],
  { path, oldPath = path }: { path: string; oldPath?: string },
  line: number,
): string | undefined {
  return files
    .filter(({ header }) => header.startsWith(`diff --git a/${oldPath} b/${path}\n`))
    .flatMap(({ lines }) => lines)
    .find(({ kind, before }) => kind === 'removed' && before === line)?.text
}
