import watcher from '@parcel/watcher'
import type { BackendType } from '@parcel/watcher'
import { FolderWatch } from './watch-folders'

/** Named, or the library would look for Watchman and start its daemon. */
const BACKENDS: Partial<Record<NodeJS.Platform, BackendType>> = {
  darwin: 'fs-events',
  win32: 'windows',
}

/** Watches a folder and all below it. `onChange` gets no paths when events may have been lost. Resolves to the way to stop. */
export async function watchTree(
  root: string,
  onChange: (paths?: string[]) => void,
  ignore: string[] = [],
): Promise<() => Promise<void>> {
  if (process.platform === 'linux') {
    const watch = new FolderWatch(root, onChange, ignore)
    await watch.start().catch((error: unknown) => {
      watch.close()
      throw error
    })
    return async () => watch.close()
  }
  const subscription = await watcher.subscribe(
    root,
    (error, events) => onChange(error ? undefined : events.map(({ path }) => path)),
    {
      backend: BACKENDS[process.platform],
      ignore,
    },
  )
  // It fails if the folder has gone, which has ended the watch anyway.
  return () => subscription.unsubscribe().catch(() => undefined)
}
