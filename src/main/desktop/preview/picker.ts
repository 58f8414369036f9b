// Picks with the inspector's own overlay, which the page can neither see nor click for the user.
import type { Debugger, Event, Rectangle, WebContents } from 'electron'
import { z } from 'zod'
import { PREVIEW_LIMITS } from '@shared/preview'
import type { Capture } from '@shared/preview'
import { inTime } from './in-time'

const SELECTOR_LENGTH = 500
/** Of the page around an element, in its screenshot. */
const MARGIN = 24
const ACCENT = { r: 91, g: 97, b: 221 }
const HIGHLIGHT = {
  showInfo: true,
  contentColor: { ...ACCENT, a: 0.25 },
  paddingColor: { ...ACCENT, a: 0.15 },
  borderColor: { ...ACCENT, a: 0.9 },
}

/** Runs in the page, on the picked node. A pseudo-element or a text stands for the element that has it. */
const DESCRIBE = `function () {
  const element = this.nodeType === 1 ? this : (this.element ?? this.parentElement)
  const steps = []
  for (let at = element; at && steps.length < 5; at = at.parentElement) {
    const id = at.getAttribute('id')
    const twins = [...(at.parentNode?.children ?? [])].filter((other) => other.localName === at.localName)
    const classes = [...at.classList].slice(0, 2).map((name) => '.' + CSS.escape(name)).join('')
    const place = twins.length > 1 ? ':nth-of-type(' + (twins.indexOf(at) + 1) + ')' : ''
    steps.unshift(at.localName + (id ? '#' + CSS.escape(id) : classes + place))
    if (id || at.localName === 'body') break
  }
  // React copies what is typed into the attribute.
  const html = element.outerHTML.slice(0, ${2 * PREVIEW_LIMITS.htmlLength}).replace(/<input\\b(?:"[^"]*"|[^">])*>/g, (tag) =>
    / type="password"/i.test(tag) ? tag.replace(/ value="[^"]*"/, '') : tag,
  )
  return { selector: steps.join(' > ').slice(0, ${SELECTOR_LENGTH}), html }
}`

const describedSchema = z.object({ selector: z.string(), html: z.string() })

interface Picked {
  element: NonNullable<Capture['element']>
  /** Absent if none of it is in view. */
  box?: Rectangle
}

/** Finds the chosen node, as an object of the page's. */
type Choice = () => Promise<string>

export class Picker {
  readonly result: Promise<Picked | undefined>
  private readonly inspector: Debugger
  private choose: (choice?: Choice) => void = () => undefined

  constructor(
    private readonly page: WebContents,
    private readonly onReady: () => void,
  ) {
    this.inspector = page.debugger
    this.result = this.run(new Promise((resolve) => (this.choose = resolve)))
  }

  cancel(): void {
    this.choose()
  }

  takeFocused(): void {
    this.choose(async () => {
      const focused = await this.send('Runtime.evaluate', { expression: 'document.activeElement' })
      return focused.result.objectId
    })
  }

  private send(...command: Parameters<Debugger['sendCommand']>): ReturnType<Debugger['sendCommand']> {
    return inTime(this.inspector.sendCommand(...command))
  }

  private async run(chosen: Promise<Choice | undefined>): Promise<Picked | undefined> {
    const onMessage = (_: Event, method: string, { backendNodeId }: { backendNodeId?: number }): void => {
      if (method === 'Overlay.inspectModeCanceled') this.cancel()
      if (method === 'Overlay.inspectNodeRequested')
        this.choose(async () => (await this.send('DOM.resolveNode', { backendNodeId })).object.objectId)
    }
    this.inspector.attach()
    this.inspector.on('message', onMessage)
    try {
      await this.send('DOM.enable')
      await this.send('Overlay.enable')
      await this.send('Overlay.setInspectMode', { mode: 'searchForNode', highlightConfig: HIGHLIGHT })
      this.onReady()
      const choice = await chosen
      if (!choice) return undefined
      await this.send('Overlay.disable')
      return await this.describe(await choice())
    } finally {
      this.inspector.off('message', onMessage)
      if (!this.page.isDestroyed()) this.inspector.detach()
    }
  }

  private async describe(objectId: string): Promise<Picked> {
    const { result } = await this.send('Runtime.callFunctionOn', {
      objectId,
      functionDeclaration: DESCRIBE,
      returnByValue: true,
    })
    const { data } = describedSchema.safeParse(result.value)
    if (!data) throw new Error('That element could not be read. Pick the one around it.')
    const { htmlLength } = PREVIEW_LIMITS
    const html = data.html.length > htmlLength ? `${data.html.slice(0, htmlLength)}…` : data.html
    // The overlay is gone from the second frame on.
    await this.send('Runtime.evaluate', {
      expression: 'new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))',
      awaitPromise: true,
    })
    const box = await this.boxOf(objectId).catch(() => undefined)
    return { element: { selector: data.selector.slice(0, SELECTOR_LENGTH), html }, box }
  }

  private async boxOf(objectId: string): Promise<Rectangle | undefined> {
    const corners: number[] = (await this.send('DOM.getBoxModel', { objectId })).model.border
    const { clientWidth, clientHeight } = (await this.send('Page.getLayoutMetrics')).cssLayoutViewport
    const span = (axis: number, size: number): [number, number] => {
      const along = corners.filter((_, index) => index % 2 === axis)
      const from = Math.max(0, Math.floor(Math.min(...along)) - MARGIN)
      return [from, Math.min(size, Math.ceil(Math.max(...along)) + MARGIN) - from]
    }
    const [[x, width], [y, height]] = [span(0, clientWidth), span(1, clientHeight)]
    return width > 0 && height > 0 ? { x, y, width, height } : undefined
  }
}
