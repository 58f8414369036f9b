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

interface Form {
  prompt: string
  title: string
  quoted?: QuotedIssue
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

/** The form with this issue's text in place of the last one's. What the user wrote stays. */
export async function withIssue(form: Form, project: Held<Project>, issue: Issue | undefined): Promise<Form> {
  const quoted = issue && (await quote(project, issue))
  const own = form.prompt.replace(form.quoted?.prompt ?? '', '').trim()
  return {
    quoted,
    prompt: [own, quoted?.prompt].filter(Boolean).join('\n\n'),
    title: form.title && form.title !== form.quoted?.title ? form.title : (quoted?.title ?? ''),
  }
}
