/**
 * Parameters of AI nodes that always show, but that n8n passes over for a field of the item while `by` is `automatic`.
 * The editor greys them out, so their descriptions do not tell.
 */
export const overrides = [
  { name: 'text', by: 'promptType', automatic: 'auto', manual: 'define', field: 'chatInput' },
  { name: 'sessionKey', by: 'sessionIdType', automatic: 'fromInput', manual: 'customKey', field: 'sessionId' },
]
