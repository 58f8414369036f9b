import type { IFunctionIdentifier, Terminal } from '@xterm/xterm'

const CSI_QUERIES: IFunctionIdentifier[] = [
  { final: 'c' },
  { prefix: '>', final: 'c' },
  { final: 'n' },
  { prefix: '?', final: 'n' },
  { prefix: '>', final: 'q' },
  { prefix: '?', final: 'u' },
  { intermediates: '$', final: 'p' },
  { prefix: '?', intermediates: '$', final: 'p' },
]
const COLOUR_SEQUENCES = [4, 10, 11, 12]

/** The engine's mirror answers every query. A second answer from here would arrive as typing. */
export function swallowQueries({ parser }: Terminal): void {
  for (const query of CSI_QUERIES) parser.registerCsiHandler(query, () => true)
  parser.registerDcsHandler({ intermediates: '$', final: 'q' }, () => true)
  for (const code of COLOUR_SEQUENCES) parser.registerOscHandler(code, (data) => data.includes('?'))
}
