import { basename } from 'node:path'
import type { Tally, UsageSummary } from '@shared/transcripts'
import type { Spent } from './index/queries'
import { placeAround } from './places'
import type { Places } from './places'

const MOST_GROUPS = 2000

function add(spent: Spent[]): Tally {
  const sum = (count: (one: Spent) => number): number => spent.reduce((total, one) => total + count(one), 0)
  return {
    inputTokens: sum(({ inputTokens }) => inputTokens),
    cachedTokens: sum(({ cachedTokens }) => cachedTokens),
    outputTokens: sum(({ outputTokens }) => outputTokens),
    costUsd: sum(({ costUsd = 0 }) => costUsd) || undefined,
  }
}

/** A task is known by its worktree, so work in a project's own folder belongs to none. */
export function summarise(
  spent: Spent[],
  projects: Record<string, string>,
  known: Places,
): Omit<UsageSummary, 'limits'> {
  const titles = new Map(Object.values(known.places).map(({ task }) => [task?.id, task?.title]))
  const group = (keyOf: (one: Spent) => string, labelOf: (key: string) => string): UsageSummary['byDay'] =>
    Array.from(Map.groupBy(spent, keyOf), ([key, own]) => ({ key, label: labelOf(key), ...add(own) }))
      .sort((a, b) => b.inputTokens + b.outputTokens - a.inputTokens - a.outputTokens)
      .slice(0, MOST_GROUPS)
  return {
    total: add(spent),
    byDay: group(({ day }) => day, String).sort((a, b) => a.key.localeCompare(b.key)),
    byProject: group(
      ({ cwd }) => projects[cwd] ?? cwd,
      (path) => basename(path) || 'Unknown folder',
    ),
    byTask: group(
      ({ cwd }) => placeAround(known, cwd)?.task?.id ?? '',
      (id) => titles.get(id) ?? 'Outside a task’s worktree',
    ),
    byModel: group(
      ({ model }) => model,
      (model) => model || 'Unknown model',
    ),
  }
}
