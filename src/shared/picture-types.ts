const TYPES = new Map([
  ['png', 'image/png'],
  ['jpg', 'image/jpeg'],
  ['jpeg', 'image/jpeg'],
  ['gif', 'image/gif'],
  ['webp', 'image/webp'],
  ['avif', 'image/avif'],
  ['bmp', 'image/bmp'],
  ['ico', 'image/x-icon'],
  ['svg', 'image/svg+xml'],
])

/** By its name, for a file that a page can draw. */
export const pictureTypeOf = (path: string): string | undefined =>
  TYPES.get(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '')
