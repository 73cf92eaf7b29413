name: Alert on a failed workflow
description: When any workflow fails, post its name, the error message and a link to the execution to Slack.
nodes:
  Failure: errorTrigger
  Tell:
    slack:
      {
        select: channel,
        channelId: "#ops",
        text: "{{ $json.workflow.name }} failed: {{ $json.execution.error.message }} {{ $json.execution.url }}",
      }
links: Failure -> Tell
