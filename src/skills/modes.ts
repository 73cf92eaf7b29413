import type { Mode } from './schemas.ts'

/** English words match whole; Chinese has no spaces to tell by. */
const cue = (english: string, chinese: string) => new RegExp(`\\b(?:${english})\\b|${chinese}`, 'i')

const edits =
  'add|build|create|implement|write|make|change|update|modify|rewrite|refactor|migrate|upgrade|replace|remove|delete|drop|set up|configure|integrate|convert|port|optimi[sz]e|speed up|deploy|automate|design|extend|support|split|generate|fix|apply|do it'
/** An order to change something: a verb that opens a sentence or a clause, not one in "the update function". */
const order = new RegExp(
  `(?:^|[.!?;:,\\n] *|\\b(?:and|then|please|also|now|you|let'?s|me|need to|want to|like to) +)(?:${edits})\\b|添加|增加|实现|创建|修改|重构|删除|升级|迁移|部署|开发|编写|优化|修复|写一?个|做一?个`,
  'i',
)
const question =
  /^(?:please |can you |could you )?(?:explain|describe|summari[sz]e|show|tell|list|read|find|walk|what|which|where|who|when|why|how|is|are|does|status)\b|解释|说明一下|是什么|什么是|在哪|怎么工作|介绍/i
const chore =
  /^(?:please |just |can you |could you )*(?:copy|move|rename|bump|reformat|format|sort|(?:fix|correct) (?:a |the |this |that )?(?:typo|spelling|indentation|comment))|^(?:请|帮我)?(?:复制|移动|重命名)|错别字/i
const fault = cue(
  "bugs?|debug\\w*|fix|broken?|crash\\w*|fail(?:s|ed|ing)|(?:an|this|the|\\w+)error(?! (?:handling|messages?))|throws?|hangs?|flaky|leak(?:s|ing)?|regress\\w+|wrong|stopped working|(?:not|n't) work\\w*|traceback|outage|is down",
  '报错|调试|崩溃|失败|排查|修复|故障|异常|不工作',
)
const review = cue(
  '(?<!the )(?:review|audit)(?! (?:comments?|feedback|logs?|logging|trail|page|form)\\b)|critique|look over|proofread|sanity.check',
  '审查|评审|审计|审核',
)
const plan = cue(
  'brainstorm\\w*|(?:a|the|implementation) plan|^plan|roadmap|trade-?offs?|pros and cons|should (?:we|i)|break .{0,30} down|ideas?',
  '计划|规划|头脑风暴|方案|选型',
)
const writing = cue(
  'readme|docs|documentation|document|tutorial|guide|slides?|deck|presentation|diagram|flowchart|changelog|release notes|report|spreadsheet|pdf',
  '文档|幻灯片|演示|流程图|报告|表格',
)

/** What kind of task a request is. Undefined where its wording does not tell. */
export function modeByWording(query: string): Mode | undefined {
  const request = query.trim()
  // What is asked for comes first; logs and details follow it.
  const opening = request.slice(0, 240)
  const ordered = order.test(request)
  if (request.length < 120 && chore.test(request) && !/\b(?:and|then)\b/i.test(request)) return 'chore'
  if (review.test(opening.slice(0, 60)) && !order.test(opening.slice(0, 24))) return 'review'
  if (fault.test(opening) && !/^(?:add|build|create|implement|write)\b/i.test(request)) return 'debug'
  if (plan.test(opening)) return 'plan'
  if (!ordered && question.test(request)) return 'explain'
  if (writing.test(opening.slice(0, 60))) return 'write'
  return ordered ? 'build' : undefined
}

/** The kinds of skill that a request so worded is seldom for, however many words they share. */
const unlikely: Partial<Record<Mode, Mode[]>> = {
  review: ['chore'],
  debug: ['build', 'write'],
  build: ['write', 'chore', 'review'],
}

export const isAtOdds = (worded?: Mode, bySkill?: Mode): boolean =>
  !!worded && !!bySkill && !!unlikely[worded]?.includes(bySkill)

/** The skill that fits knows the kind of task better than a cue does, unless the wording plainly says otherwise. */
export function modeOf(query: string, bySkill?: Mode): Mode {
  const worded = modeByWording(query)
  if (!bySkill || worded === 'chore' || (worded === 'review' && bySkill !== 'chore')) return worded ?? 'build'
  if (worded === 'explain')
    return ['debug', 'review', 'plan'].includes(bySkill) && !/^\W*explain/i.test(query) ? bySkill : worded
  if (worded === 'build' && bySkill === 'debug' && isForSomethingNew(query)) return worded
  return ['explain', 'review'].includes(bySkill) && order.test(query.slice(0, 24)) ? (worded ?? 'build') : bySkill
}

const creation = cue(
  'add|build|create|implement|design|introduce|integrate|support|set up|new|feature',
  '添加|增加|实现|创建|开发|设计|功能',
)

/** Whether a request is for something new, whose shape has to be settled first. */
export const isForSomethingNew = (query: string): boolean => creation.test(query.slice(0, 240))

/** Whether a request already says what is wanted, so that questions about it would only repeat it. */
export const isSpecified = (query: string): boolean =>
  query.length > 400 ||
  (query.match(/^[ \t]*(?:[-*]|\d+[.)]) /gm)?.length ?? 0) >= 3 ||
  cue('spec|specification|acceptance criteria|approved (?:plan|design)', '规格|验收标准|需求文档').test(query)
