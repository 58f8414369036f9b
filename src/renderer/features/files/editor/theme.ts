// Every colour is one of the page's variables, so the editor follows the theme without being told.
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language'
import { EditorView } from '@codemirror/view'
import { tags } from '@lezer/highlight'

const colour = (name: string): string => `var(--color-${name})`
const tint = (name: string, percent: number): string =>
  `color-mix(in srgb, ${colour(name)} ${percent}%, transparent)`

const frame = EditorView.theme({
  '&': { height: '100%', color: colour('ink'), backgroundColor: colour('canvas') },
  '&.cm-focused, .cm-content:focus-visible': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'inherit', lineHeight: '1.6', fontVariantLigatures: 'none' },
  '.cm-content': { padding: '8px 0 40px', userSelect: 'text', cursor: 'text' },
  '.cm-line': { padding: '0 16px 0 4px' },
  '.cm-cursor, .cm-dropCursor': { borderLeft: `2px solid ${colour('accent')}`, marginLeft: '-1px' },
  '.cm-selectionBackground': { background: tint('ink', 10) },
  '&.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground': {
    background: tint('accent', 22),
  },
  '.cm-activeLine': { backgroundColor: colour('hover') },
  '.cm-gutters': { border: 'none', color: colour('faint'), backgroundColor: colour('canvas') },
  '.cm-lineNumbers .cm-gutterElement': { minWidth: '40px', padding: '0 2px 0 12px' },
  '.cm-activeLineGutter': { color: colour('ink'), backgroundColor: 'transparent' },
  '.cm-foldGutter .cm-gutterElement': { width: '16px', textAlign: 'center' },
  '.cm-foldGutter span[title="Fold line"]': { opacity: 0 },
  '.cm-gutters:hover .cm-foldGutter span': { opacity: 1 },
  '[data-phone] & .cm-foldGutter .cm-gutterElement': { width: '8px' },
  '[data-phone] & .cm-lineNumbers .cm-gutterElement': { minWidth: '28px', padding: '0 0 0 6px' },
  '.cm-foldPlaceholder': {
    padding: '0 6px',
    border: 'none',
    color: colour('soft'),
    background: colour('selected'),
  },
  '.cm-specialChar': { color: colour('bad') },
  '.cm-selectionMatch': { backgroundColor: tint('accent', 10) },
  '&.cm-focused .cm-matchingBracket': {
    backgroundColor: 'transparent',
    outline: `1px solid ${colour('line-strong')}`,
  },
  '&.cm-focused .cm-nonmatchingBracket': { backgroundColor: tint('bad', 15) },
  '.cm-searchMatch': {
    borderRadius: '2px',
    backgroundColor: tint('warn', 12),
    outline: `1px solid ${tint('warn', 35)}`,
  },
  '.cm-searchMatch-selected': { outline: `1.5px solid ${colour('warn')}` },
  '.cm-panels': { display: 'none' },

  '&.cm-merge-b .cm-changedLine': { backgroundColor: tint('good', 8) },
  '&.cm-merge-b .cm-changedText': { background: tint('good', 8) },
  '.cm-deletedChunk': { paddingLeft: '4px', backgroundColor: tint('bad', 8) },
  '&.cm-merge-b .cm-deletedChunk .cm-deletedText': { background: tint('bad', 8) },
  '&.cm-merge-b .cm-changedLineGutter': { background: colour('good') },
  '.cm-deletedLineGutter': { background: colour('bad') },
  '.cm-deletedChunk .cm-chunkButtons': { position: 'sticky', float: 'right', right: '8px', zIndex: 1 },
  '.cm-deletedChunk button': {
    padding: '0 6px',
    border: `1px solid ${colour('line-strong')}`,
    borderRadius: '4px',
    font: '11.5px/17px var(--font-sans)',
    color: colour('ink'),
    background: colour('raised'),
  },
})

/** As code in a chat or a diff is coloured. */
const syntax = HighlightStyle.define([
  { tag: [tags.comment, tags.meta, tags.quote], color: colour('faint') },
  { tag: [tags.keyword, tags.tagName, tags.link, tags.url], color: colour('accent') },
  { tag: [tags.string, tags.regexp, tags.inserted, tags.monospace], color: colour('good') },
  {
    tag: [
      tags.number,
      tags.bool,
      tags.null,
      tags.atom,
      tags.typeName,
      tags.className,
      tags.attributeName,
      tags.escape,
    ],
    color: colour('warn'),
  },
  { tag: [tags.operator, tags.punctuation], color: colour('soft') },
  { tag: [tags.deleted, tags.invalid], color: colour('bad') },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.strong], fontWeight: '600' },
  { tag: tags.heading, color: colour('accent'), fontWeight: '600' },
  { tag: tags.emphasis, fontStyle: 'italic' },
  { tag: tags.strikethrough, textDecoration: 'line-through' },
])

export const theme = [frame, syntaxHighlighting(syntax)]
