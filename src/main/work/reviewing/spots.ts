// Ties what a reviewer claims to the lines that it was shown, while the copy of them is still there.
import { randomUUID } from 'node:crypto'
import { posix } from 'node:path'
import { anchorAt } from '@shared/anchor'
import { REVIEW_LIMITS, quoteOf } from '@shared/findings'
import type { AgentReview, Finding, Spot } from '@shared/findings'
import type { ChangedFile } from '@shared/review'
import { oneLine } from '@shared/text'
import { FILES, linesInCopy } from './copy'
import { removedLine } from './patch'
import type { FilePatch } from './patch'
import type { Claim } from './reply'

const LONGEST_PATH = 1000
const CUT = '\n… (cut; its whole reply has the rest)'

export interface Shown {
  folder: string
  from: string
  to: string
  files: ChangedFile[]
  patches: FilePatch[]
}

export const cutTo = (length: number, text: string): string =>
  text.length > length ? text.slice(0, length - CUT.length) + CUT : text

/** From the root of the repository, however the reviewer has spelled it. */
async function pathOf(named: string, { folder, files }: Shown): Promise<string> {
  const slashed = (path: string): string => posix.normalize(path.replaceAll('\\', '/'))
  const plain = slashed(named).replace(`${slashed(folder)}/${FILES}/`, '')
  const spellings = [named, plain, plain.replace(new RegExp(`^(${FILES}|a|b)/`), '')]
  for (const spelling of spellings) {
    const changed =
      files.find(({ path }) => path === spelling) ?? files.find(({ oldPath }) => oldPath === spelling)
    if (changed) return changed.path
  }
  for (const spelling of spellings.slice(1)) if (await linesInCopy(folder, spelling)) return spelling
  return oneLine(plain, LONGEST_PATH)
}

async function spotOf(
  id: string,
  path: string,
  { line, isRemoved }: Claim,
  shown: Shown,
): Promise<Spot | undefined> {
  if (!line) return undefined
  const changed = shown.files.find((file) => file.path === path)
  const place = { id, path, line, version: changed?.version }
  if (isRemoved || changed?.status === 'deleted') {
    const code = changed && removedLine(shown.patches, changed, line)
    return code === undefined
      ? undefined
      : { ...place, isRemoved: true, code: quoteOf(code), tree: shown.from }
  }
  const lines = await linesInCopy(shown.folder, path)
  const code = lines?.[line - 1]
  if (!lines || code === undefined) return undefined
  return { ...place, isRemoved: false, code: quoteOf(code), tree: shown.to, anchor: anchorAt(lines, line) }
}

export async function findingsOf(claims: Claim[], review: AgentReview, shown: Shown): Promise<Finding[]> {
  const findings: Finding[] = []
  for (const claim of claims.slice(0, REVIEW_LIMITS.findings)) {
    const id = randomUUID()
    const path = claim.path && (await pathOf(claim.path, shown))
    findings.push({
      id,
      reviewId: review.id,
      reviewer: review.reviewer,
      state: 'open',
      text: cutTo(REVIEW_LIMITS.findingLength, claim.text.replaceAll('\0', '')),
      severity: claim.severity,
      path,
      line: claim.line,
      spot: path ? await spotOf(id, path, claim, shown) : undefined,
    })
  }
  return findings
}
