import type { Method } from '@shared/contract'
import type { Work } from '../../work/work'
import type { Connection } from '../rpc/connection'
import type { Handlers } from '../rpc/rpc'

type ReviewsMethod = Extract<Method, `reviews.${string}`>

export function agentReviewHandlers({
  work: { reviews },
}: {
  work: Work
}): Pick<Handlers<Connection>, ReviewsMethod> {
  return {
    'reviews.start': async (request) => ({ review: await reviews.start(request) }),
    'reviews.list': ({ taskId }) => reviews.list(taskId),
    'reviews.cancel': ({ taskId }) => reviews.cancel(taskId, 'You cancelled it.').then(() => ({})),
    'reviews.reply': ({ taskId, id }) => ({ text: reviews.of(taskId).reply(id) }),
    'reviews.remove': ({ taskId, id }) => reviews.remove(taskId, id).then(() => ({})),
    'reviews.updateFindings'(request) {
      reviews.of(request.taskId).updateFindings(request)
      return {}
    },
  }
}
