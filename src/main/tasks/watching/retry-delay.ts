/** How long to wait after so many failures in a row: a second at first, and five minutes at most. */
export const retryDelay = (failures: number): number => Math.min(5 * 60_000, 500 * 2 ** failures)
