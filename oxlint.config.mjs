// In each list, a folder may import only from those before it.
const MAIN = [
  'store',
  'processes',
  'git',
  'terminals',
  'providers',
  'sessions',
  'transcripts',
  'tasks',
  'work',
  'api',
  'cli',
  'desktop',
]
const FEATURES = [
  'hosts',
  'agents',
  'projects',
  'tasks',
  'files',
  'review',
  'preview',
  'start',
  'history',
  'overview',
  'backlog',
  'schedules',
  'windows',
  'settings',
]
const RENDERER = ['ui', 'engine', 'shell', ...FEATURES.map((name) => `features/${name}`), 'app']

const restricted = (folder, ...patterns) => ({
  files: [`src/${folder}/**`],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
})

const mainLayers = MAIN.map((layer, index) =>
  restricted(
    `main/${layer}`,
    {
      regex: `\\.\\./(${[...MAIN.slice(index + 1), 'renderer', 'preload'].join('|')})/|^@/`,
      message: 'Imports point down the layers; let api/ pass this in.',
    },
    ...(layer === 'desktop' ? [] : [{ group: ['electron'], message: 'Only desktop/ imports Electron.' }]),
  ),
)

const throughContract = {
  regex: '^node:|^electron$|/(main|preload)/',
  message: 'The page reaches the engine through the contract.',
}

const rendererLayers = RENDERER.map((layer, index) => {
  const above = RENDERER.slice(index + 1)
  // From one feature to another, a relative path has no `features/` in it.
  const siblings = layer.startsWith('features/')
    ? FEATURES.filter((name) => above.includes(`features/${name}`))
    : []
  const upward = {
    regex: `(^@|\\.\\.)/(${[...above, ...siblings].join('|')})/`,
    message: 'Imports point down. Add to a slot, a menu or a command from the higher feature instead.',
  }
  return restricted(`renderer/${layer}`, throughContract, ...(above.length > 0 ? [upward] : []))
})

export default {
  plugins: ['typescript', 'oxc', 'unicorn', 'import', 'react'],
  categories: { correctness: 'error' },
  rules: {
    'no-control-regex': 'off',
    eqeqeq: 'error',
    'import/no-cycle': [
      'error',
      {
        ignoreTypes: false,
      },
    ],
    'react/rules-of-hooks': 'error',
    'react/no-danger': 'error',
    'typescript/no-explicit-any': 'error',
    'typescript/no-non-null-assertion': 'error',
    'typescript/no-misused-promises': 'error',
    'typescript/switch-exhaustiveness-check': [
      'error',
      {
        considerDefaultExhaustiveForUnions: true,
      },
    ],
    'typescript/explicit-function-return-type': [
      'error',
      {
        allowExpressions: true,
      },
    ],
    'react/incompatible-library': 'off',
  },
  overrides: [
    { files: ['src/main/**', 'src/preload/**'], rules: { 'typescript/no-deprecated': 'error' } },
    ...mainLayers,
    restricted('shared', {
      regex: '^node:|^electron$|^@/|/(main|renderer|preload)/',
      message: 'The contract runs everywhere.',
    }),
    // A folder that no list names may import nothing of the page's.
    restricted('renderer', throughContract, {
      regex: '^@/|^\\.\\./',
      message: 'Give this folder its place in oxlint.config.mjs.',
    }),
    ...rendererLayers,
    {
      files: ['**/*.test.*', 'e2e/**', 'scripts/**', 'bench/**'],
      rules: {
        'no-restricted-imports': 'off',
        'typescript/explicit-function-return-type': 'off',
        'typescript/no-explicit-any': 'off',
        'no-empty-pattern': 'off',
      },
    },
  ],
}
