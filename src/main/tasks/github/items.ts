// A repository's issues and pull requests, to start a task from.
import { z } from 'zod'
import type { Params, Result } from '@shared/contract'
import { messageOf } from '@shared/errors'
import { authorSchema, jsonFlag, placeOf, repoFlag, slugOf } from './gh'
import type { Gh, Place } from './gh'
import { promptFor } from './issue-link'

const COMMANDS = { issue: 'issue', pull: 'pr' }

const itemSchema = z.object({ number: z.number(), title: z.string(), author: authorSchema, url: z.url() })
const describedSchema = z.object({ title: z.string(), body: z.string(), url: z.string() })

export async function listItems(gh: Gh, place: Place, query?: string): Promise<Result<'github.list'>> {
  const ask = async (kind: 'issue' | 'pull'): Promise<Result<'github.list'>['items']> => {
    const search = query ? [`--search=${query}`] : []
    const args = [COMMANDS[kind], 'list', repoFlag(place), '--limit=50', ...search, ...jsonFlag(itemSchema)]
    const items = await gh.json(place, args, z.array(itemSchema))
    // A search can name other repositories, whose numbers mean something else here.
    return items
      .filter(({ url }) => slugOf(placeOf(place.cwd, url)) === slugOf(place))
      .map((item) => ({ ...item, kind, author: item.author.login }))
  }
  const [issues, pulls] = await Promise.all([
    ask('issue').catch((error: unknown) => {
      if (messageOf(error).includes('has disabled issues')) return []
      throw error
    }),
    ask('pull'),
  ])
  return { items: [...issues, ...pulls].sort((a, b) => b.number - a.number) }
}

export async function describeItem(
  gh: Gh,
  place: Place,
  { kind, number }: Params<'github.describe'>,
): Promise<Result<'github.describe'>> {
  const args = [COMMANDS[kind], 'view', String(number), repoFlag(place), ...jsonFlag(describedSchema)]
  const item = await gh.json(place, args, describedSchema)
  return { title: item.title, prompt: promptFor(kind, item) }
}
