name: Daily message
description: Every weekday morning at 9, post a reminder message to a Slack channel.
nodes:
  Weekdays:
    scheduleTrigger: { rule: [{ field: cronExpression, expression: 0 9 * * 1-5 }] }
  Remind:
    slack: { select: channel, channelId: "#team", text: Stand-up starts now. }
links: Weekdays -> Remind
