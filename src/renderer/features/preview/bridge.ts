import type { PreviewBridge } from '@shared/preview'

/** Only the app has it. In a browser no preview tab is ever opened. */
export const bridge = (window as { preview?: PreviewBridge }).preview as PreviewBridge
