// Neither agent reports all that its sandbox refuses, so this reads it from what the commands printed.
import { z } from 'zod'
import { oneLine, someOf } from '@shared/text'
import { isWithin } from '../../store/paths'

const MOST_NAMED = 8
const LONGEST_LINE = 2000
const LONGEST_NAME = 200

export const blockSchema = z.object({
  act: z.enum(['reaching', 'reading', 'writing', 'opening', 'moving']),
  name: z.string(),
})
export type Block = z.infer<typeof blockSchema>

const REPORTS: [Block['act'], RegExp][] = [
  ['reaching', /\bdeny network-outbound ([\w.[\]:-]+?)(?::(?:80|443))?(?: |$)/],
  ['reaching', /Network access to \\?"([\w.:-]+)\\?" was blocked/],
  ['reading', /\bdeny(?:\(\d+\))? file-read\S* (\/.*)/],
  ['writing', /\bdeny(?:\(\d+\))? [\w*-]+ (\/(?!dev\/|proc\/).*)/],
  ['opening', /^(\/.*?) is outside \/.*confines the file tools/],
  ['moving', /^muster: The sandbox does not let refs\/\w+\/(\S+) move/],
]

/** A shell names itself first, so it is the last that counts. */
const pathIn = (line: string): string | undefined =>
  [...line.matchAll(/(?<=['"‘`])\/[^'"’`]+|(?<=^|\s)\/[^\s:,]+/g)].at(-1)?.[0]

function blockIn(line: string, hidden: string[]): Block | undefined {
  for (const [act, pattern] of REPORTS) {
    const name = pattern.exec(line)?.[1]
    if (name) return { act, name }
  }
  const isWrite = /read-only file system/i.test(line)
  if (!isWrite && !/no such file or directory|permission denied|operation not permitted/i.test(line))
    return undefined
  const name = pathIn(line)
  if (name && isWrite) return { act: 'writing', name }
  return name && hidden.some((folder) => isWithin(folder, name)) ? { act: 'reading', name } : undefined
}

export const phraseOf = ({ act, name }: Block): string => `${act} ${oneLine(name, LONGEST_NAME)}`

export function blocksIn(output: string, hidden: string[]): Block[] {
  const blocks = output
    .split('\n')
    .flatMap((line) => blockIn(line.slice(0, LONGEST_LINE).trim(), hidden) ?? [])
  return [...new Map(blocks.map((block) => [phraseOf(block), block])).values()]
}

export function describeBlocks(blocks: Block[]): string {
  const remedy = blocks.some(({ act }) => act === 'reaching')
    ? ' "sandboxHosts" in muster.json lists the hosts that it may reach.'
    : ''
  return `The sandbox blocked ${someOf(blocks.map(phraseOf), MOST_NAMED)}.${remedy}`
}
