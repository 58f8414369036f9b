// The mock's facts as the objects of GitHub's GraphQL schema. A function is called only if its field is asked for.
import type { Issue } from './hosted'
import { USER } from './programs'
import type { MockPull, Remark } from './pull'
import type { MockRepository } from './repository'

const LONG_AGO = '2020-01-01T00:00:00Z'

export interface Page {
  first?: number
  last?: number
  after?: string
}

export function connection<Item>(
  items: Item[],
  { first, last, after }: Page,
  toNode: (item: Item) => object,
) {
  const size = first ?? last ?? Infinity
  if (size > 100) throw new Error('You must provide a `first` or `last` value of at most 100.')
  const start = last ? Math.max(0, items.length - last) : Number(after ?? 0)
  return {
    nodes: () => items.slice(start, start + size).map(toNode),
    totalCount: items.length,
    pageInfo: { hasNextPage: start + size < items.length, endCursor: String(start + size) },
  }
}

export const userNode = (login: string | null) => login && { __typename: 'User', id: `U_${login}`, login }

/** GraphQL leaves out the `[bot]` of an app's name. */
const actorNode = (login: string | null) =>
  login?.endsWith('[bot]') ? { __typename: 'Bot', login: login.replace('[bot]', '') } : userNode(login)

const remarkIds = new Map<Remark, number>()

function remarkNodeIn(repository: MockRepository, remark: Remark) {
  const { author, editor = null, isMinimized = false } = remark
  const databaseId = remarkIds.get(remark) ?? remarkIds.size + 1
  remarkIds.set(remark, databaseId)
  return {
    ...remark,
    id: `C_${databaseId}`,
    databaseId,
    isMinimized,
    author: actorNode(author),
    authorAssociation: repository.access.has(author ?? '') ? 'COLLABORATOR' : 'NONE',
    authorCanPushToRepository: repository.mayWrite(author),
    viewerDidAuthor: author === USER,
    editor: actorNode(editor),
    lastEditedAt: editor && LONG_AGO,
  }
}

function checkNode(repository: MockRepository, check: MockRepository['checks'][number]) {
  const { id, name, conclusion, workflow = 'CI', event = 'pull_request' } = check
  return check.isStatus
    ? { __typename: 'StatusContext', context: name, state: conclusion ?? 'PENDING' }
    : {
        __typename: 'CheckRun',
        databaseId: id,
        name,
        status: conclusion ? 'COMPLETED' : 'IN_PROGRESS',
        conclusion,
        detailsUrl: `${repository.url}/actions/runs/1/job/${id}`,
        checkSuite: { workflowRun: { event, workflow: { name: workflow } } },
      }
}

function commitNode(repository: MockRepository, oid: string) {
  const checks = repository.checks.filter(({ commit }) => commit === oid)
  const contexts = (page: Page) => connection(checks, page, (check) => checkNode(repository, check))
  return { __typename: 'Commit', oid, statusCheckRollup: checks.length > 0 ? { contexts } : null }
}

export const issueNode = (repository: MockRepository, issue: Issue) => ({
  __typename: 'Issue',
  ...issue,
  id: `I_${repository.id}_${issue.number}`,
  url: `${repository.url}/issues/${issue.number}`,
  author: userNode('someone'),
})

export function pullNode(pull: MockPull<MockRepository>): object {
  const { repository, from, id, number, title, body, state, isDraft, closedAt } = pull
  const remarkNode = (remark: Remark) => remarkNodeIn(repository, remark)
  return {
    __typename: 'PullRequest',
    id,
    number,
    title,
    body,
    state,
    isDraft,
    closedAt,
    url: `${repository.url}/pull/${number}`,
    author: userNode('someone'),
    baseRefName: pull.base,
    headRefName: pull.branch,
    headRefOid: () => pull.head,
    headRepository: () => repositoryNode(from),
    headRepositoryOwner: () => repositoryNode(from).owner,
    isCrossRepository: from !== repository,
    mergeable: () => (pull.hasConflicts ? 'CONFLICTING' : 'MERGEABLE'),
    mergeStateStatus: () => pull.mergeState,
    mergeCommit: pull.mergeCommit && commitNode(repository, pull.mergeCommit),
    reviewDecision: pull.reviewDecision,
    isMergeQueueEnabled: pull.rules.queue !== undefined,
    isInMergeQueue: () => pull.isQueued,
    autoMergeRequest: () => (pull.isAutomatic && !pull.isQueued ? { enabledAt: LONG_AGO } : null),
    commits: (page: Page) =>
      connection(pull.commits, page, (oid) => ({ commit: commitNode(repository, oid) })),
    totalCommentsCount: [pull, ...pull.threads].flatMap(({ comments }) => comments).length,
    reviews: (page: Page) => connection(pull.reviews, page, remarkNode),
    comments: (page: Page) => connection(pull.comments, page, remarkNode),
    reviewThreads: (page: Page) =>
      connection(pull.threads, page, ({ comments, isResolved = false, ...thread }) => ({
        ...thread,
        isResolved,
        comments: (inner: Page) =>
          connection(comments, inner, (comment) => ({ state: 'SUBMITTED', ...remarkNode(comment) })),
      })),
  }
}

export function repositoryNode(repository: MockRepository) {
  const { id, url, slug, issues, pulls, methods, isInOrganization } = repository
  const [owner = '', name] = slug.split('/')
  type Filter = Page & { states?: string[]; headRefName?: string }
  const newestIn = <Item extends { state: string }>(items: Item[], { states }: Filter) =>
    items.filter(({ state }) => states?.includes(state) ?? true).reverse()
  return {
    id,
    url,
    name,
    isInOrganization,
    defaultBranchRef: () => ({ name: repository.defaultBranch }),
    isPrivate: false,
    nameWithOwner: slug,
    owner: { ...userNode(owner), ...(isInOrganization && { __typename: 'Organization' }) },
    hasIssuesEnabled: repository.hasIssues,
    mergeCommitAllowed: methods.includes('MERGE'),
    squashMergeAllowed: methods.includes('SQUASH'),
    rebaseMergeAllowed: methods.includes('REBASE'),
    ref({ qualifiedName }: { qualifiedName: string }) {
      const tip = repository.tip(qualifiedName.replace(/^refs\/heads\//, ''))
      return tip && { target: commitNode(repository, tip) }
    },
    object: ({ expression }: { expression: string }) => commitNode(repository, expression),
    issues: (filter: Filter) =>
      connection(newestIn(issues, filter), filter, (issue) => issueNode(repository, issue)),
    issueOrPullRequest({ number }: { number: number }) {
      const issue = issues.find((one) => one.number === number)
      return issue ? issueNode(repository, issue) : pullNode(repository.pull(number))
    },
    pullRequest: ({ number }: { number: number }) => pullNode(repository.pull(number)),
    pullRequests(filter: Filter) {
      const named = pulls.filter(({ branch }) => branch === (filter.headRefName ?? branch))
      return connection(newestIn(named, filter), filter, pullNode)
    },
  }
}
