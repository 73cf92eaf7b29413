/** All that a model needs to know to write a draft. */
export const draftCard = `A draft is YAML. Write no ids, positions, versions or default values.
\`\`\`yaml
name: Orders
nodes: # Name: {type: {parameters}}
  Hook:
    webhook: {httpMethod: POST, path: orders}
  Big:
    if:
      conditions: "{{ $json.body.qty }} > 9" # a list (and), or {any: [..]}
  Price:
    set:
      assignments: # an expression gives text, unless typed
        total (number): "{{ $json.body.qty * 2 }}"
  Tell:
    slack: {channelId: "#sales", text: "Sold {{ $json.total }}"}
    credential: Team Slack # by name, optional
  Ask:
    agent: {text: "{{ $json.body.note }}"}
    model: GPT # also tools: [..], memory, outputParser
  GPT: lmChatOpenAi
links: |
  Hook -> Big.true -> Price -> Tell
  Big.false -> Ask
\`\`\`
Outputs: .true .false .loop .done .error .fallback, a Switch outputKey, or .0 .1. Also: A -> B, C; A -> Merge.input2. Link .error, and failures go there.
Operators: == != > >= < <= contains startsWith regex exists notEmpty; or one boolean {{ }}.
Locators: a value or {id|url|name: value}. Columns, headers, JSON bodies: a map. Code: a | block.
Beside the type: retryOnFail, executeOnce, alwaysOutputData.`
