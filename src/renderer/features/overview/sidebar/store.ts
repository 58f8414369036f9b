import { useWorkspace } from '@/shell/store'

declare module '@/shell/store' {
  interface WorkspaceState {
    collapsedProjects?: string[]
  }
}

const NONE: string[] = []

export const collapsedOf = ({ collapsedProjects = NONE } = useWorkspace.getState()): string[] =>
  collapsedProjects
