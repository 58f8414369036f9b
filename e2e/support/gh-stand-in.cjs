// Stands in for `gh`, over a bare repository and github.json in the folder that is its first argument.
// The file holds `issues` and `pulls` in gh's own fields, and may hold `isSignedOut`, `failure` and `log`.
const { execFileSync } = require('node:child_process')
const fs = require('node:fs')

const [root, ...args] = process.argv.slice(2)
fs.appendFileSync(`${root}/gh-calls`, `${JSON.stringify(args)}\n`)
const state = JSON.parse(fs.readFileSync(`${root}/github.json`, 'utf8'))
const save = () => {
  fs.writeFileSync(`${root}/github.${process.pid}`, JSON.stringify(state))
  fs.renameSync(`${root}/github.${process.pid}`, `${root}/github.json`)
}
const git = (...rest) => String(execFileSync('git', rest, { cwd: `${root}/remote.git` })).trim()
const flag = (name) =>
  args.includes(name)
    ? args[args.indexOf(name) + 1]
    : args.find((arg) => arg.startsWith(`${name}=`))?.slice(name.length + 1)
function fail(message, code = 1) {
  console.error(message)
  process.exit(code)
}

const author = { login: 'someone' }
const site = 'https://github.com/example/api'
const asIssue = (issue) => ({ author, body: '', url: `${site}/issues/${issue.number}`, ...issue })
const asPull = (pull) => ({
  author,
  body: '',
  url: `${site}/pull/${pull.number}`,
  state: 'OPEN',
  isDraft: false,
  isCrossRepository: false,
  baseRefName: 'main',
  headRefOid: git('rev-parse', pull.isCrossRepository ? `refs/pull/${pull.number}/head` : pull.headRefName),
  headRepositoryOwner: { login: pull.isCrossRepository ? 'stranger' : 'example' },
  mergeable: 'MERGEABLE',
  reviewDecision: '',
  statusCheckRollup: [],
  reviews: [],
  comments: [],
  ...pull,
})
const picked = (item) =>
  Object.fromEntries(
    flag('--json')
      .split(',')
      .map((field) => [field, field in item ? item[field] : fail(`Unknown JSON field: "${field}"`)]),
  )
const numbered = (items, number = args[2]) =>
  items.find((item) => item.number === Number(number)) ?? fail(`Could not resolve the number of ${number}.`)
const listed = (items) =>
  items.filter(({ title, state: own = 'OPEN' }) => own === 'OPEN' && title.includes(flag('--search') ?? ''))

const commands = {
  'repo view': () => picked({ nameWithOwner: 'example/api' }),
  'issue list': () => listed(state.issues).map(asIssue).map(picked),
  'issue view': () => picked(asIssue(numbered(state.issues))),
  'pr list': () => listed(state.pulls).map(asPull).map(picked),
  'pr view': () => picked(asPull(numbered(state.pulls))),
  'pr create'() {
    const pull = {
      number: state.issues.length + state.pulls.length + 1,
      title: flag('--title'),
      body: fs.readFileSync(0, 'utf8'),
      baseRefName: flag('--base'),
      headRefName: flag('--head'),
      isDraft: args.includes('--draft'),
    }
    const { url } = asPull(pull)
    state.pulls.push(pull)
    save()
    return url
  },
  'pr merge'() {
    const pull = numbered(state.pulls)
    const { headRefOid, baseRefName } = asPull(pull)
    if (flag('--match-head-commit') !== headRefOid) fail('GraphQL: Head branch was modified.')
    git('update-ref', `refs/heads/${baseRefName}`, headRefOid)
    pull.state = 'MERGED'
    save()
    return ''
  },
  'run view': () => state.log ?? '',
  api: () => numbered(state.pulls, /pulls\/(\d+)/.exec(args[1])[1]).lineComments ?? [],
}

if (state.isSignedOut) fail('To get started with GitHub CLI, please run:  gh auth login', 4)
if (state.failure) fail(state.failure)
const command = commands[`${args[0]} ${args[1]}`] ?? commands[args[0]] ?? fail(`unknown command "${args[0]}"`)
const answer = command()
console.log(typeof answer === 'string' ? answer : JSON.stringify(answer))
