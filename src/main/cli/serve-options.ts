export interface ServeOptions {
  stdio?: boolean
  detach?: boolean
  /** How an engine that has been detached came to be. */
  background?: 'background' | 'on-demand'
  web?: boolean
  port?: number
  resume?: boolean
  heartbeat?: number
  shutdownTimeout: number
}

/** The flags that make another engine serve in the same way. */
export function flagsOf({ web, port, heartbeat, shutdownTimeout }: ServeOptions): string[] {
  const valued = Object.entries({ port, heartbeat, 'shutdown-timeout': shutdownTimeout })
  return [
    ...(web ? ['--web'] : []),
    ...valued.flatMap(([name, value]) => (value === undefined ? [] : `--${name}=${value}`)),
  ]
}
