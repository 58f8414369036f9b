/** A folder of the project, as a new worktree would have it. */
export interface Folder {
  path: string
  /** The checkout's root, or the project itself where there is none. */
  root: string
  platform: NodeJS.Platform
  /** Whether a worktree gets this file. The name may start with `../`. */
  has: (name: string) => boolean
}

export type Commands = Partial<Record<'setup' | 'check' | 'run', string[]>>

/** Nothing if the folder does not use it. It throws a sentence for a file that it cannot read. */
export type Toolchain = (folder: Folder) => Commands | undefined

/** Most servers listen on `PORT`. */
export const withPort = (command: string): string => `PORT=$MUSTER_PORT ${command}`
