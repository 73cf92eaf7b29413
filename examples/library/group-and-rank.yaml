name: Group, sum and rank
description: Take a list of items, total an amount per group, sort the totals with the highest first, and answer with the top three.
nodes:
  Hook:
    webhook: { httpMethod: POST, path: ranking, responseMode: responseNode }
  Each:
    splitOut: { fieldToSplitOut: body.expenses }
  Totals:
    summarize: { fieldsToSummarize: [{ aggregation: sum, field: cost }], fieldsToSplitBy: team }
  Highest:
    sort: { sortFieldsUi: [{ fieldName: sum_cost, order: descending }] }
  Top:
    limit: { maxItems: 3 }
  Answer:
    respondToWebhook: { respondWith: allIncomingItems }
links: Hook -> Each -> Totals -> Highest -> Top -> Answer
