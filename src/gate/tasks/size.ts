import type { TaskView } from '../schemas.ts'

const polite =
  /^(please|kindly|just|now|also|ok(ay)?|(can|could|would|will) you|i (want|need|'d like) (you )?to|请|帮我|麻烦)[\s,]*/
const reading =
  /^((explain|describe|show|tell|list|read|summari[sz]e|find|search|look|compare|review|walk|understand|status|what|what's|why|how|where|when|which|who|is|are|does|did|should|do (we|i|you|they))\b|解释|说明|介绍|查看|看看|列出|显示|总结|为什么|什么|如何|怎么|哪)/
const changing =
  /^((do (it|that|so|this|the)|go ahead|add|apply|build|change|clean|convert|correct|create|delete|drop|edit|fix|implement|improve|install|make|migrate|move|optimi[sz]e|patch|refactor|remove|rename|replace|resolve|rewrite|run|set|update|upgrade|write)\b|把|将|修|改|删|添加|实现|执行|更新|重构|创建)/
const chore =
  /^((copy|move|rename|bump|format|sort|touch|commit|stage|untrack)\b|复制|移动|重命名)|\b(typo|misspel\w+|whitespace)s?\b|错别字/
/** A request this long says more than a chore needs. */
const choreLength = 160

function clausesOf(request: string): string[] {
  const parts = request.toLowerCase().split(/[.?!](?:\s|$)|[,;\n，。；？！]|\b(?:and|then|but|so)\b|然后|并且?|再/)
  return parts.map((part) => part.trim().replace(polite, '').replace(polite, '')).filter(Boolean)
}

/** How much planning a request calls for. It shapes the advice only: an edit needs an approved plan whatever this says. */
export function sizeOf(request: string): TaskView['size'] {
  const clauses = clausesOf(request)
  const asks =
    reading.test(clauses[0] ?? '') || (/[?？]\s*$/.test(request) && !/^(can|could|would|will) you/i.test(request))
  if (asks && !clauses.some((clause) => changing.test(clause) || chore.test(clause))) return 'question'
  if (request.length <= choreLength && chore.test(clauses[0] ?? '') && clauses.length <= 2) return 'chore'
  const points = request.match(/^[ \t]*([-*•]|\d+[.)、])/gm) ?? []
  const demands = request.match(/\b(must|should|shall|returns?|acceptance)\b|必须|应当|返回/gi) ?? []
  return points.length >= 3 || demands.length >= 3 || request.length > 800 ? 'specified' : 'open'
}
