/** `crypto.randomUUID` is missing from a page that is served over plain http. */
export const randomId = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-')
