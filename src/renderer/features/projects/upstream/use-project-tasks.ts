import { useShallow } from 'zustand/react/shallow'
import type { Task } from '@shared/model'
import { useEngine } from '@/engine/store'

export const useProjectTasks = (id: string): Task[] =>
  useEngine(useShallow(({ tasks }) => Object.values(tasks).filter(({ projectId }) => projectId === id)))
