import type { TaskProcess } from '@shared/model'

/** Each process after its parent, with how deep it lies. */
export function inTreeOrder(processes: TaskProcess[]): { info: TaskProcess; depth: number }[] {
  const isChild = (info: TaskProcess, parent: TaskProcess): boolean =>
    info.ppid === parent.pid && info !== parent && info.start >= parent.start
  const branch = (info: TaskProcess, depth: number): { info: TaskProcess; depth: number }[] => [
    { info, depth },
    ...processes.filter((other) => isChild(other, info)).flatMap((child) => branch(child, depth + 1)),
  ]
  return processes
    .filter((info) => !processes.some((other) => isChild(info, other)))
    .flatMap((root) => branch(root, 0))
}
