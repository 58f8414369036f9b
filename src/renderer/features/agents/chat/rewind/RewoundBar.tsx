import { History } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Session } from '@shared/model'
import { plural } from '@shared/text'
import type { Held } from '@/engine/store'
import { Button } from '@/ui/Button'
import { attempt } from '@/ui/overlays'
import { refusalOf } from '../controls'
import { undoRewind } from './actions'

export function RewoundBar({ session }: { session: Held<Session> }): ReactElement | null {
  const { rewound } = session
  if (!rewound) return null
  return (
    <div role="status" className="flex min-h-10 shrink-0 items-center gap-2 border-t bg-panel px-3 py-1">
      <History className="text-faint" />
      <span className="mr-auto text-soft">
        Rewound by {plural(rewound.messages, 'message')}.{' '}
        {rewound.files ? 'The files went back too.' : 'The files were left alone.'}
      </span>
      <Button refusal={refusalOf(session, 'rewind')} onClick={() => attempt(() => undoRewind(session))}>
        Undo
      </Button>
    </div>
  )
}
