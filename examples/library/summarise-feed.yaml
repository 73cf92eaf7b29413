name: Summarise a feed
description: When an RSS feed has a new article, summarize it with an LLM and post the summary and link to Slack.
nodes:
  Feed:
    rssFeedReadTrigger: { feedUrl: "https://example.com/feed.xml" }
  Summarise:
    chainLlm: { text: "Summarise in two sentences: {{ $json.contentSnippet }}" }
    model: Model
  Model: lmChatOpenAi
  Post:
    slack: { select: channel, channelId: "#news", text: "{{ $json.text }} {{ $('Feed').item.json.link }}" }
links: Feed -> Summarise -> Post
