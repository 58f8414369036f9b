const BYPASS =
  /bypass|yolo|danger|unrestricted|unsafe|full(access|auto)|(allow|approve|accept|trust)all|autoapprove|(skip|no)(permission|approval|confirm|sandbox)|neverask/

/** Whether a permission mode lets an agent do anything unasked. Each agent has its own name for that. */
export const isBypass = (permissions = ''): boolean =>
  BYPASS.test(permissions.toLowerCase().replace(/[^a-z]/g, ''))
