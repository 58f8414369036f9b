import type { Feature } from '@/shell/feature'

export const files = {} satisfies Feature
