/** What the commands can do in a file's pane. One that does not apply just now is left out. */
export type FileControls = Partial<
  Record<'save' | 'revert' | 'line' | 'send' | 'preview' | 'wrap', () => unknown>
>

/** By the ids of the tabs on screen. */
export const fileControls = new Map<string, FileControls>()
