export const FILES = {
  'README.md': '# Demo shop\n\nA scratch repository for trying Muster. Nothing here is yours to lose.\n',
  'cart.js': 'export function total(items) {\n  return items.reduce((sum, item) => sum + item.price, 0)\n}\n',
  'products.js': "export const products = [\n  { name: 'Tea', price: 4 },\n  { name: 'Mug', price: 9 },\n]\n",
}

export type Step =
  | { say: string }
  | { work: string; seconds: number }
  /** If the user says no, the turn ends there. */
  | { ask: string }
  | { write: string; content: string }

const read = (file: string): Step => ({ work: `Reading ${file}`, seconds: 1 })

/** What the demo agent does for each prompt. */
export const SCRIPTS: Record<string, Step[]> = {
  'Write the getting-started guide': [
    read('README.md'),
    {
      write: 'GUIDE.md',
      content:
        '# Getting started\n\n1. Add products to `products.js`.\n2. Call `total(items)` for the price of a cart.\n',
    },
    {
      say: 'The guide is in GUIDE.md. It is on this task’s own branch, so the project’s folder is untouched.',
    },
  ],
  'Add search to the product list': [
    read('products.js'),
    { say: 'I will add a search that ignores letter case, then test it.' },
    {
      write: 'search.js',
      content:
        "import { products } from './products.js'\n\nexport function search(query) {\n  const wanted = query.toLowerCase()\n  return products.filter(({ name }) => name.toLowerCase().includes(wanted))\n}\n",
    },
    { work: 'Writing tests for the search', seconds: 90 },
    {
      write: 'search.test.js',
      content:
        "import assert from 'node:assert'\nimport { search } from './search.js'\n\nassert.equal(search('TEA').length, 1)\n",
    },
    { say: 'The search and its test are in place.' },
  ],
  'Fix the cart total': [
    read('cart.js'),
    { say: 'The total ignores quantities: two mugs cost the same as one.' },
    { ask: 'Edit cart.js to multiply by the quantity?' },
    {
      write: 'cart.js',
      content:
        'export function total(items) {\n  return items.reduce((sum, { price, quantity = 1 }) => sum + price * quantity, 0)\n}\n',
    },
    { work: 'Checking the result', seconds: 1 },
    { say: 'Fixed. The total now counts each item as often as it is in the cart.' },
  ],
}

/** These are queued, and land by themselves. `after` names others by their prompts. */
export const BACKLOG: { prompt: string; after: string[]; steps: Step[] }[] = [
  {
    prompt: 'Format prices as money',
    after: [],
    steps: [
      { work: 'Writing money.js', seconds: 3 },
      { write: 'money.js', content: 'export const money = (amount) => `$${amount.toFixed(2)}`\n' },
      { say: 'Prices can now be shown as money. Muster checks this and lands it.' },
    ],
  },
  {
    prompt: 'Print a price list',
    after: ['Format prices as money'],
    steps: [
      { say: 'money.js has landed, so it is here for me to use.' },
      { work: 'Writing prices.js', seconds: 3 },
      {
        write: 'prices.js',
        content:
          "import { money } from './money.js'\nimport { products } from './products.js'\n\nfor (const { name, price } of products) console.log(name, money(price))\n",
      },
      { say: 'The price list is in prices.js.' },
    ],
  },
  {
    prompt: 'Print a receipt',
    after: ['Format prices as money', 'Fix the cart total'],
    steps: [
      read('cart.js'),
      {
        write: 'receipt.js',
        content:
          "import { total } from './cart.js'\nimport { money } from './money.js'\n\nexport const receipt = (items) => `Total: ${money(total(items))}`\n",
      },
      { say: 'The receipt uses the corrected total.' },
    ],
  },
]

export const OFF_SCRIPT: Step[] = [
  { work: 'Thinking', seconds: 1 },
  {
    say: 'I only follow a script. For real work, add a project and start a task with an agent such as Claude Code or Codex.',
  },
]
