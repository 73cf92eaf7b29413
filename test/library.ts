export const request = 'Each Friday at 16, tell the #kitchen channel on Slack to water the ferns'

/** A draft that answers `request`. */
export const ferns = ({ operation = 'post', text = 'Water the ferns', name = 'Ferns' } = {}) => `name: ${name}
nodes:
  Friday:
    scheduleTrigger: {rule: [{field: weeks, triggerAtDay: [5], triggerAtHour: 16}]}
  Tell:
    slack: {operation: ${operation}, select: channel, channelId: "#kitchen", text: "${text}"}
links: Friday -> Tell
`

/** n8n's JSON for a manual trigger and one more node. */
export const exported = (name, type = 'noOp', parameters = {}, more = {}) => ({
  name,
  nodes: [
    { id: 'a', name: 'Start', type: 'n8n-nodes-base.manualTrigger', typeVersion: 1, position: [0, 0], parameters: {} },
    { id: 'b', name, type: `n8n-nodes-base.${type}`, typeVersion: 1, position: [200, 0], parameters },
  ],
  connections: { Start: { main: [[{ node: name, type: 'main', index: 0 }]] } },
  settings: {},
  ...more,
})

export const linesOf = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
