/** Where the keyboard stops on its way round the window. */
const REGIONS = [
  '#sidebar',
  'main > header',
  'main > header + :not(:has([data-tab], aside[id]))',
  '[data-tab][aria-current=true]',
  '[data-terminal]',
  '[data-composer]',
  '[data-file-content]',
  'main aside[id]',
  '[data-notices]',
  'footer',
].join()

/** What takes the keyboard within a region, best first. */
const ENTRANCES = [
  '.xterm-helper-textarea, .cm-content',
  '[data-task][aria-current=true]',
  '[role=tree], [role=listbox]',
  ':is(button, input, [tabindex="0"]):not(:disabled, [tabindex="-1"])',
]

function enter(region: HTMLElement): void {
  // The status bar is there to be read, and its first button may be Stop everything.
  const entrances = region.matches('footer') ? [] : ENTRANCES
  const [entrance] = entrances.flatMap((selector) => region.querySelector<HTMLElement>(selector) ?? [])
  if (!entrance && region.tabIndex < 0) region.tabIndex = -1
  const target = entrance ?? region
  target.focus()
}

/** A terminal keeps Tab for itself, so this is also the way out of one. */
export function goToRegion(step: 1 | -1): void {
  const from = document.activeElement ?? document.body
  const others = [...document.querySelectorAll<HTMLElement>(REGIONS)].filter(
    (region) => !region.contains(from) && region.checkVisibility(),
  )
  if (step < 0) others.reverse()
  const onward = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING
  const next = others.find((region) => from.compareDocumentPosition(region) & onward) ?? others[0]
  if (next) enter(next)
}
