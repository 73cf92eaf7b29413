/** Words of software work that are about one thing, a line for each. Any form of a word will do. */
export const softwareTopics = `
code programming snippet script function developer software coding source 代码 编程
test testing unittest jest vitest pytest junit mocha rspec assertion mock fixture stub coverage suite tdd 测试 单测
flaky flake intermittent sporadic nondeterministic randomly occasionally sometimes rerun unreliable 偶尔 随机 偶发
bug debug defect crash exception traceback stacktrace broken wrong incorrect unexpected segfault undefined nan diagnose troubleshoot misbehave glitch 调试 报错 崩溃 排查
error failure fail fault exception 错误 失败 异常
retry backoff timeout resilience resilient fallback breaker transient jitter graceful 重试 超时
slow performance latency speed fast faster sluggish lag laggy bottleneck profile profiler optimize throughput benchmark flamegraph cpu p95 p99 性能 优化 很慢 太慢
memory leak heap oom ram rss garbage gc allocation retained oomkilled 内存 泄漏
concurrency concurrent race deadlock mutex lock thread goroutine atomic simultaneous parallel semaphore contention interleave 并发 死锁 竞态 线程
refactor restructure cleanup tidy simplify duplicate duplication extract untangle messy spaghetti decouple modular smell maintainable readability 重构
review reviewer critique feedback audit inspect nitpick lgtm 审查 评审
security vulnerability exploit injection xss csrf ssrf owasp cve attacker pentest insecure unsafe sanitize threat malicious hack harden 安全 漏洞 注入
auth authentication login logout signin signup password oauth oidc sso jwt session saml mfa 2fa totp passkey credential 登录 认证 密码
authorization permission role rbac acl privilege tenant 权限 授权
encrypt encryption cryptography cipher decrypt signature hmac secret vault 加密 密钥
api endpoint rest restful graphql grpc openapi swagger pagination payload http route 接口
database sql postgres postgresql mysql sqlite mongodb mariadb db orm prisma sqlalchemy table row 数据库
migration migrate schema alter column backfill ddl alembic flyway liquibase 迁移 字段
query index join select planner scan 查询 索引
cache caching redis memcached ttl invalidate invalidation memoize stale cdn evict etag 缓存
queue worker celery sidekiq bullmq rabbitmq kafka sqs background consumer enqueue cron asynchronous 队列 异步 定时
dependency package npm pip yarn pnpm cargo lockfile library dependabot renovate 依赖
upgrade bump outdated deprecated update newer latest 升级
typescript tsc tsconfig typing generic typed typecheck assignable mypy annotation 类型
react jsx tsx component hook usestate useeffect props rerender redux nextjs vue svelte angular frontend 组件 前端
backend server express django flask fastapi rails spring laravel nestjs middleware microservice 后端
android ios swift kotlin flutter mobile xcode swiftui
css stylesheet tailwind flexbox flex grid layout scss margin padding overflow align 样式 布局
responsive mobile viewport breakpoint tablet phone narrow screen 响应 适配 手机
visual aesthetic typography font color colour palette theme spacing polish beautiful ugly prettier styling bland modern branding 美观 配色 字体 视觉
accessibility accessible a11y aria wcag screenreader voiceover nvda keyboard contrast blind disability 障碍
ux usability onboarding wireframe journey funnel mockup prototype figma persona confusing 体验 交互
i18n l10n internationalization localization localize locale translation rtl plural multilingual gettext 国际 本地化
git commit branch rebase squash stash cherry github gitlab pr repository repo 提交 分支
merge conflict rebase diverged 冲突 合并
bisect regression regress culprit 回归
ci cd pipeline jenkins circleci travis buildkite runner actions continuous 流水
docker dockerfile container containerize compose podman alpine multistage 容器 镜像
kubernetes k8s kubectl helm pod cluster ingress kustomize namespace crashloopbackoff replica hpa istio argocd 集群
terraform pulumi cloudformation ansible infrastructure iac provision aws azure gcp cloud s3 ec2 lambda serverless
deploy deployment rollout rollback staging production canary 部署 上线
release publish changelog semver version tag pypi 发布 版本 发版
incident outage downtime postmortem oncall pager sev1 emergency mitigate urgent 故障 事故 宕机
observability monitor monitoring logging log metric tracing trace telemetry opentelemetry prometheus grafana datadog sentry alert slo instrument span 监控 日志 告警
shell bash zsh sh posix shellcheck awk sed grep xargs terminal powershell cli 脚本 命令
linux ubuntu debian systemd nginx apache caddy ssh vps firewall sudo daemon certbot tls ssl https sysadmin disk vm 运维
network tcp udp socket packet proxy port ip bandwidth pcap 网络
browser playwright puppeteer selenium cypress headless chromium chrome e2e screenshot click 浏览
scrape scraper scraping crawl crawler spider 爬虫 抓取
llm gpt openai claude anthropic chatbot prompt rag embedding hallucinate langchain completion ai 提示 模型
ml training neural pytorch tensorflow sklearn classifier inference finetune dataset gpu 训练
agent subagent delegate orchestrate multiagent dispatch 代理 智能
automate automation workflow n8n zapier webhook trigger integration 自动
etl pandas dataframe spark dbt airflow warehouse parquet analytics 分析
json yaml xml toml parse parser serialize regex 解析
documentation docs readme tutorial guide manual docstring howto jsdoc 文档 教程 说明
diagram flowchart mermaid graphviz uml plantuml erd draw sketch mindmap 画图 绘制 程图 构图 序图
chart graph plot visualize visualization histogram dashboard matplotlib d3 scatter pie 图表 可视
slide deck presentation powerpoint pptx ppt keynote pitch talk 幻灯 演示
spreadsheet excel xlsx xls csv sheet workbook pivot vlookup cell openpyxl 表格
docx word letterhead memo redline libreoffice
pdf acrobat scanned ocr watermark fillable
file folder directory upload download attachment drive dropbox storage 文件 目录
architecture architect monolith microservice scalability adr tradeoff 架构 选型
decide decision choose choice pick option pros cons versus vs whether 决定 选择
brainstorm idea ideate explore vague rough possibility unsure fuzzy 头脑 想法 创意
plan planning roadmap milestone breakdown phase step estimate sequence 计划 规划 拆分
verify verification confirm prove proof evidence validate sure 验证 确认
explain understand overview walkthrough tour unfamiliar orient onboard inherited newcomer codebase 解释 了解 理解
handoff handover resume continue tomorrow successor takeover 交接
legacy untested old inherited 遗留
create make build generate produce 创建 生成
delete remove erase drop purge 删除
find search lookup locate discover 搜索 查找
convert transform export conversion 转换 导出
`
