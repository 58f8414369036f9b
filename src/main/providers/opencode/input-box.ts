import type { InputBox } from '../input-box'

/** Its box has a bar down the left, the agent and model on its last line, and perhaps a side panel to its right. */
export function readInputBox(screen: string): InputBox {
  const lines = screen.split('\n')
  const bottom = lines.findLastIndex((line) => /^ *╹▀+/.test(line))
  const [edge] = /^ *╹▀+/.exec(lines[bottom] ?? '') ?? []
  if (!edge) return undefined
  const left = edge.indexOf('╹')
  const top = lines.findLastIndex((line, index) => index < bottom && line[left] !== '┃')
  const inside = lines.slice(top + 1, bottom).map((line) => line.slice(left + 1, edge.length).trim())
  const isShellMode = /^Shell\b/.test(inside.pop() ?? '')
  return !isShellMode && /^(Ask anything(…|\.\.\.).*)?$/.test(inside.join(' ').trim()) ? 'empty' : 'draft'
}
