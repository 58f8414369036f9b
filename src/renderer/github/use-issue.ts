import { useRef, useState } from 'react'
import { LIMITS } from '@shared/limits'
import type { Project } from '@shared/model'
import { oneLine } from '@shared/text'
import { engineOf } from '../engine/connection'
import type { Held } from '../engine/store'
import type { Issue } from './IssuePicker'

interface Form {
  prompt: string
  title: string
}

interface IssueChoice {
  issue: Issue | undefined
  /** Resolves to the form with this issue's text in place of the last one's. What the user wrote stays. */
  choose: (next: Issue | undefined, form: Form) => Promise<Form>
}

export function useIssue(project: Held<Project>): IssueChoice {
  const [chosen, setChosen] = useState<{ issue: Issue; projectId: string }>()
  const filled = useRef<Form>({ prompt: '', title: '' })

  async function choose(issue: Issue | undefined, form: Form): Promise<Form> {
    const { prompt = '', title = '' } = issue
      ? await engineOf(project).call('github.describe', {
          projectId: project.id,
          kind: issue.kind,
          number: issue.number,
        })
      : {}
    const last = filled.current
    filled.current = { prompt, title: oneLine(title, LIMITS.titleLength) }
    setChosen(issue && { issue, projectId: project.id })
    return {
      prompt: [form.prompt.replace(last.prompt, '').trim(), prompt].filter(Boolean).join('\n\n'),
      title: form.title && form.title !== last.title ? form.title : filled.current.title,
    }
  }
  return { issue: chosen?.projectId === project.id ? chosen.issue : undefined, choose }
}
