/** Joins those that are there. */
export const sentences = (...all: (string | undefined)[]): string => all.filter(Boolean).join(' ')
