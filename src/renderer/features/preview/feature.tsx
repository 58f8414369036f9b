import type { Feature } from '@/shell/feature'

export const preview = {} satisfies Feature
