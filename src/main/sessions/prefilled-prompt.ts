import type { Unsubscribe } from '@shared/emitter'
import type { Terminal } from '../terminals/terminal'
import { AfterActivity } from './after-activity'

const GIVE_UP_MS = 15_000
/** Only the end of a long prompt may be in view. */
const COMPARED_LENGTH = 24

const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '')

/** For an agent that puts its first prompt in its input box: presses Enter once, when the prompt is seen there. */
export function submitWhenShown(terminal: Terminal, prompt: string): Unsubscribe {
  const ending = lettersOf(prompt).slice(-COMPARED_LENGTH)
  let isOver = ending === ''

  async function look(): Promise<void> {
    const isShown = lettersOf(await terminal.read(0)).includes(ending)
    if (!isShown || isOver) return
    stop()
    terminal.write(Buffer.from('\r'))
  }

  const looks = new AfterActivity([200], () => void look().catch(() => undefined))
  const unsubscribe = terminal.active.on(() => looks.poke())
  const timer = setTimeout(stop, GIVE_UP_MS)
  function stop(): void {
    isOver = true
    clearTimeout(timer)
    looks.stop()
    unsubscribe()
  }
  return stop
}
