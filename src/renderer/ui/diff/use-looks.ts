import { useMemo } from 'react'
import { useLoaded } from '../use-loaded'
import type { TokensOf } from './highlight'
import type { Section } from './rows'
import { wordMarker } from './words'
import type { MarksOf } from './words'

interface Looks {
  tokensOf?: TokensOf
  marksOf: MarksOf
  digits: number
}

function looksWith(syntax: typeof import('./highlight') | undefined): (section: Section) => Looks {
  const known = new WeakMap<Section['lines'], Looks>()
  return ({ path, lines, ignoresWhitespace }) => {
    const last = lines.findLast(({ before, after }) => before ?? after)
    const looks = known.get(lines) ?? {
      tokensOf: syntax?.highlighter(path, lines),
      marksOf: wordMarker(lines, ignoresWhitespace),
      digits: String(Math.max(last?.before ?? 0, last?.after ?? 0, 100)).length,
    }
    known.set(lines, looks)
    return looks
  }
}

/** Each file's colours and marks, worked out as its lines come into view. */
export function useLooks(): (section: Section) => Looks {
  const syntax = useLoaded('syntax', () => import('./highlight')).value
  return useMemo(() => looksWith(syntax), [syntax])
}
