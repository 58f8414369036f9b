import type { IBuffer, IBufferCellPosition, IDisposable, ILink, Terminal } from '@xterm/xterm'
import { isMac } from '@/ui/desktop'
import type { FileLinks } from '@/ui/markdown/file-links'
import { findMentions } from '@/ui/markdown/mentions'
import { attempt } from '@/ui/overlays'
import { isTouch } from '@/ui/phone'

/** Of a line that wraps, on each side of the pointer. */
const MOST_ROWS = 8

/** The whole line that a row is part of, with the cell of each character, since some take two cells. */
function lineAround(buffer: IBuffer, row: number): { text: string; cells: IBufferCellPosition[] } {
  let [first, last] = [row, row]
  while (first > row - MOST_ROWS && buffer.getLine(first)?.isWrapped) first--
  while (last < row + MOST_ROWS && buffer.getLine(last + 1)?.isWrapped) last++
  let text = ''
  const cells: IBufferCellPosition[] = []
  for (let y = first; y <= last; y++) {
    const line = buffer.getLine(y)
    for (let x = 0; line && x < line.length; x++) {
      const cell = line.getCell(x)
      if (!cell?.getWidth()) continue
      text += cell.getChars() || ' '
      while (cells.length < text.length) cells.push({ x: x + 1, y: y + 1 })
    }
  }
  return { text, cells }
}

/** Makes the names of the task's files, with their lines, open in the editor. */
export function linkFiles(terminal: Terminal, links: FileLinks): IDisposable {
  async function linksAt(row: number): Promise<ILink[]> {
    const { text, cells } = lineAround(terminal.buffer.active, row - 1)
    const found = findMentions(text).map(async (mention): Promise<ILink[]> => {
      const [start, end] = [cells[mention.start], cells[mention.end - 1]]
      if (!start || !end || start.y > row || end.y < row) return []
      const path = await links.locate(mention.name)
      if (!path) return []
      const link: ILink = {
        range: { start, end },
        text: text.slice(mention.start, mention.end),
        activate({ metaKey, ctrlKey }) {
          // Once the terminal has taken the keyboard for the click.
          if (isTouch() || (isMac ? metaKey : ctrlKey))
            setTimeout(attempt, 0, () => links.open(path, mention))
        },
        hover: () =>
          terminal.element?.setAttribute('title', `${path}\n${isMac ? '⌘' : 'Ctrl'}+click to open`),
        leave: () => terminal.element?.removeAttribute('title'),
      }
      return [link]
    })
    return (await Promise.all(found)).flat()
  }

  // xterm takes any answer for one about the row that the pointer is on now.
  let asked = 0
  return terminal.registerLinkProvider({
    provideLinks(row, answer) {
      const own = ++asked
      void linksAt(row).then((found) => own === asked && answer(found.length > 0 ? found : undefined))
    },
  })
}
