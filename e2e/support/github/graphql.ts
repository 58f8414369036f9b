// Runs queries against GitHub's published schema, so that one which GitHub would refuse is refused here.
import { readFileSync } from 'node:fs'
import { buildSchema, graphql } from 'graphql'
import type { GraphQLSchema } from 'graphql'
import type { MergeMethod } from './hosted'
import { connection, issueNode, pullNode, repositoryNode, userNode } from './nodes'
import type { Page } from './nodes'
import { USER } from './programs'
import { findRepository } from './repository'
import type { Site } from './repository'

// Importing the package would also parse a copy that is four times as large.
const SCHEMA_FILE = new URL('schema.graphql', import.meta.resolve('@octokit/graphql-schema'))
let schema: GraphQLSchema | undefined

interface MergeInput {
  pullRequestId: string
  mergeMethod?: MergeMethod
  expectedHeadOid?: string
}

interface CreateInput extends Record<'repositoryId' | 'baseRefName' | 'headRefName' | 'title', string> {
  headRepositoryId?: string
  body?: string
  draft?: boolean
  maintainerCanModify?: boolean
}

function found<Value>(value: Value | undefined, what: string): Value {
  if (!value) throw new Error(`Could not resolve to ${what}.`)
  return value
}

function rootOf(site: Site, host: string): object {
  const here = site.repositories.filter((repository) => repository.host === host)
  const named = (slug: string) =>
    found(findRepository(site, host, slug), `a Repository with the name '${slug}'`)
  const withId = <Node extends { id: string }>(nodes: Node[], wanted: string) =>
    found(
      nodes.find(({ id }) => id === wanted),
      `a node with the global id of '${wanted}'`,
    )

  function toMerge({ pullRequestId, expectedHeadOid }: MergeInput) {
    const pull = withId(
      here.flatMap(({ pulls }) => pulls),
      pullRequestId,
    )
    if (expectedHeadOid && expectedHeadOid !== pull.head)
      throw new Error('Head branch was modified. Review and try the merge again.')
    return pull
  }

  return {
    viewer: userNode(USER),
    repository: ({ owner, name }: Record<'owner' | 'name', string>) =>
      repositoryNode(named(`${owner}/${name}`)),

    search({ query, ...page }: Page & { query: string }) {
      const terms = query.split(/[\s()]+/)
      const words = terms.filter((term) => !term.includes(':'))
      const fits = ({ title, state }: Record<'title' | 'state', string>) =>
        state === 'OPEN' && words.every((word) => title.includes(word))
      const nodes = terms
        .filter((term) => term.startsWith('repo:'))
        .map((term) => named(term.slice('repo:'.length)))
        .flatMap((repository) =>
          /\b(type|is):pr\b/.test(query)
            ? repository.pulls.filter(fits).map(pullNode)
            : repository.issues.filter(fits).map((issue) => issueNode(repository, issue)),
        )
      return { ...connection(nodes, page, (node) => node), issueCount: nodes.length }
    },

    createPullRequest({ input }: { input: CreateInput }) {
      const { repositoryId, headRepositoryId, headRefName, baseRefName, title, body, draft } = input
      const repository = withId(here, repositoryId)
      const [branch = '', owner] = headRefName.split(':').reverse()
      const owned = owner
        ? here.find((one) => !one.isInOrganization && one.slug.startsWith(`${owner}/`))
        : repository
      const from = headRepositoryId ? withId(here, headRepositoryId) : found(owned, 'a head repository')
      if (from !== repository && from.isInOrganization && input.maintainerCanModify)
        throw new Error("Fork collab can't be granted by someone without permission")
      const pull = repository.openPull({ branch, from, base: baseRefName, title, body, isDraft: draft })
      return { pullRequest: pullNode(pull) }
    },

    mergePullRequest({ input }: { input: MergeInput }) {
      toMerge(input).merge(input.mergeMethod)
      return {}
    },

    enablePullRequestAutoMerge({ input }: { input: MergeInput }) {
      toMerge(input).isAutomatic = true
      return {}
    },
  }
}

export async function answerGraphQL(
  site: Site,
  host: string,
  { query, variables }: { query: string; variables?: Record<string, unknown> },
): Promise<object> {
  schema ??= buildSchema(readFileSync(SCHEMA_FILE, 'utf8'), { assumeValid: true, noLocation: true })
  const { data, errors } = await graphql({
    schema,
    source: query,
    variableValues: variables,
    rootValue: rootOf(site, host),
  })
  const typeOf = (message: string) =>
    message.startsWith('Could not resolve') ? 'NOT_FOUND' : 'UNPROCESSABLE'
  return { data, errors: errors?.map(({ message, path }) => ({ type: typeOf(message), message, path })) }
}
