import { SearchQuery } from '@codemirror/search'
import type { Wanted } from '../SearchOptions'

export const queryFor = ({ query, matchCase, wholeWord, regex }: Wanted, replace?: string): SearchQuery =>
  new SearchQuery({
    search: query,
    caseSensitive: matchCase,
    wholeWord,
    regexp: regex,
    replace,
    literal: !regex,
  })
