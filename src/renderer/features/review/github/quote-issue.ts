import { LIMITS } from '@shared/limits'
import type { Project } from '@shared/model'
import { oneLine } from '@shared/text'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import type { Issue } from './IssuePicker'

/** An issue or a pull request, and what it put into the form. */
export interface QuotedIssue {
  issue: Issue
  projectId: string
  prompt: string
  title: string
}

export interface IssueForm {
  prompt: string
  title: string
  /** The one whose text is in the prompt. */
  quoted?: QuotedIssue
  /** Two or more, each of which makes a task. */
  issues?: QuotedIssue[]
}

async function quote(project: Held<Project>, issue: Issue): Promise<QuotedIssue> {
  const { kind, number } = issue
  const { prompt, title } = await engineOf(project).call('github.describe', {
    projectId: project.id,
    kind,
    number,
  })
  return { issue, projectId: project.id, prompt, title: oneLine(title, LIMITS.titleLength) }
}

export const quotedIn = ({ quoted, issues }: IssueForm, projectId: string): QuotedIssue[] =>
  (issues ?? (quoted ? [quoted] : [])).filter((one) => one.projectId === projectId)

/** What the user wrote stays. */
function withQuoted(form: IssueForm, all: QuotedIssue[]): IssueForm {
  const quoted = all.length === 1 ? all[0] : undefined
  const own = form.prompt.replace(form.quoted?.prompt ?? '', '').trim()
  return {
    quoted,
    issues: all.length > 1 ? all : undefined,
    prompt: [own, quoted?.prompt].filter(Boolean).join('\n\n'),
    title: form.title && form.title !== form.quoted?.title ? form.title : (quoted?.title ?? ''),
  }
}

/** The form with this issue added, or taken out if it has it. A pull request stands alone, and nothing clears them all. */
export async function withIssue(
  form: IssueForm,
  project: Held<Project>,
  issue: Issue | undefined,
): Promise<IssueForm> {
  if (!issue) return withQuoted(form, [])
  const before = quotedIn(form, project.id)
  const others = before.filter((one) => one.issue.number !== issue.number)
  if (others.length < before.length) return withQuoted(form, others)
  const kept = others.filter((one) => one.issue.kind === 'issue' && issue.kind === 'issue')
  return withQuoted(form, [...kept, await quote(project, issue)])
}
