import { alwaysOutput } from './flow/always-output.ts'
import { deadEnd } from './flow/dead-end.ts'
import { endlessLoop } from './flow/endless-loop.ts'
import { errorOutput } from './flow/error-output.ts'
import { loopNotClosed } from './flow/loop-not-closed.ts'
import { loopOutputs } from './flow/loop-outputs.ts'
import { mergeInputs } from './flow/merge-inputs.ts'
import { missingFile } from './flow/missing-file.ts'
import { needsTrigger } from './flow/needs-trigger.ts'
import { responseMode } from './flow/response-mode.ts'
import { triggerMissing } from './flow/trigger-missing.ts'
import { unansweredCall } from './flow/unanswered-call.ts'
import { unreachableNode } from './flow/unreachable-node.ts'
import { webhookPath } from './flow/webhook-path.ts'
import { customFormat } from './formats/custom-format.ts'
import { emailAddress } from './formats/email-address.ts'
import { json } from './formats/json.ts'
import { placeholder } from './formats/placeholder.ts'
import { regularExpression } from './formats/regular-expression.ts'
import { schedule } from './formats/schedule.ts'
import { secret } from './formats/secret.ts'
import { timeZone } from './formats/time-zone.ts'
import { url } from './formats/url.ts'
import { attachments } from './links/attachments.ts'
import { connectionsShape } from './links/connections-shape.ts'
import { duplicateLink } from './links/duplicate-link.ts'
import { linkDirection } from './links/link-direction.ts'
import { linkInput } from './links/link-input.ts'
import { linkKind } from './links/link-kind.ts'
import { linkOutput } from './links/link-output.ts'
import { linkSource } from './links/link-source.ts'
import { linkTarget } from './links/link-target.ts'
import { credentialMissing } from './nodes/credential-missing.ts'
import { credentialShape } from './nodes/credential-shape.ts'
import { credentialType } from './nodes/credential-type.ts'
import { excludedType } from './nodes/excluded-type.ts'
import { nodeCount } from './nodes/node-count.ts'
import { typeFormat } from './nodes/type-format.ts'
import { typeMissing } from './nodes/type-missing.ts'
import { unknownType } from './nodes/unknown-type.ts'
import { unknownVersion } from './nodes/unknown-version.ts'
import { versionFormat } from './nodes/version-format.ts'
import { assignments } from './parameters/assignments.ts'
import { collectionShape } from './parameters/collection-shape.ts'
import { emptyNode } from './parameters/empty-node.ts'
import { filterLogic } from './parameters/filter-logic.ts'
import { filterOperator } from './parameters/filter-operator.ts'
import { filterOptions } from './parameters/filter-options.ts'
import { filterShape } from './parameters/filter-shape.ts'
import { filterValues } from './parameters/filter-values.ts'
import { hiddenParameter } from './parameters/hidden-parameter.ts'
import { httpRequest } from './parameters/http-request.ts'
import { invalidChoice } from './parameters/invalid-choice.ts'
import { locator } from './parameters/locator.ts'
import { mapper } from './parameters/mapper.ts'
import { numberRange } from './parameters/number-range.ts'
import { overriddenParameter } from './parameters/overridden-parameter.ts'
import { queryParameters } from './parameters/query-parameters.ts'
import { requiredParameter } from './parameters/required-parameter.ts'
import { switchOutput } from './parameters/switch-output.ts'
import { unknownParameter } from './parameters/unknown-parameter.ts'
import { valueType } from './parameters/value-type.ts'
import type { Rule } from './rule.ts'
import { scriptRules } from './scripts/index.ts'
import { duplicateId } from './structure/duplicate-id.ts'
import { duplicateName } from './structure/duplicate-name.ts'
import { nodeId } from './structure/node-id.ts'
import { nodeName } from './structure/node-name.ts'
import { nodePosition } from './structure/node-position.ts'
import { nodeSettings } from './structure/node-settings.ts'
import { strayKey } from './structure/stray-key.ts'
import { workflowName } from './structure/workflow-name.ts'
import { workflowNodes } from './structure/workflow-nodes.ts'
import { workflowSettings } from './structure/workflow-settings.ts'

/** In the order of repair: a rule may count on what those before it have mended. */
export const rules: Rule[] = [
  workflowName,
  workflowNodes,
  strayKey,
  workflowSettings,
  nodeName,
  duplicateName,
  nodeId,
  duplicateId,
  nodePosition,
  nodeSettings,
  typeMissing,
  typeFormat,
  unknownType,
  versionFormat,
  unknownVersion,
  nodeCount,
  excludedType,
  collectionShape,
  unknownParameter,
  valueType,
  invalidChoice,
  hiddenParameter,
  overriddenParameter,
  requiredParameter,
  numberRange,
  filterShape,
  filterOperator,
  filterValues,
  filterOptions,
  filterLogic,
  emptyNode,
  switchOutput,
  assignments,
  locator,
  mapper,
  httpRequest,
  queryParameters,
  credentialShape,
  credentialType,
  credentialMissing,
  connectionsShape,
  linkSource,
  linkTarget,
  linkDirection,
  linkKind,
  linkOutput,
  linkInput,
  duplicateLink,
  attachments,
  triggerMissing,
  unreachableNode,
  loopOutputs,
  loopNotClosed,
  endlessLoop,
  mergeInputs,
  missingFile,
  errorOutput,
  alwaysOutput,
  deadEnd,
  responseMode,
  needsTrigger,
  unansweredCall,
  webhookPath,
  schedule,
  json,
  url,
  timeZone,
  regularExpression,
  emailAddress,
  customFormat,
  secret,
  placeholder,
  ...scriptRules,
]
