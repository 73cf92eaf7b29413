/** Words of everyday life and work that are about one thing, a line for each. Any form of a word will do. */
export const everydayTopics = `
weather forecast rain snow temperature humidity wind storm sunny cloudy climate umbrella precipitation hurricane celsius fahrenheit meteorology drizzle thunderstorm heatwave frost fog uv sunshine 天气 气温 下雨
pollution pollutant smog pollen aqi ozone air allergy
earthquake seismic quake tremor magnitude tsunami disaster wildfire flood volcano 地震
sustainability carbon emission recycle eco renewable solar greenhouse footprint environmental 环保
travel trip vacation holiday itinerary tourist tourism destination sightseeing getaway tour visit attraction landmark abroad visa cruise honeymoon backpacking traveler journey excursion sights passport luggage adventure 旅行 旅游 行程
flight airline airport airfare plane aviation pilot layover nonstop aircraft departure 航班 机票
hotel accommodation lodging hostel resort motel airbnb stay inn guesthouse beachfront suite villa 酒店
booking reservation reserve ticket seat appointment 预订
train subway metro bus transit commute railway station tram taxi transport ferry 地铁 公交
map directions navigate distance coordinates latitude longitude nearby gps geographic geocode geospatial gis satellite 地图
car vehicle automobile suv sedan truck dealer dealership mileage motor driving tesla toyota honda bmw ford automotive nissan audi mercedes hyundai chevrolet volkswagen motorcycle hybrid 汽车
fuel petrol gasoline gas diesel charger charging ev supercharger
parking carpark garage traffic road roadwork highway congestion
restaurant dining dinner lunch brunch cafe eatery cuisine bar pub sushi pizza takeaway eat reservation menu seafood steakhouse bistro michelin 餐厅
recipe cook bake ingredient dish meal food kitchen dessert chef vegan vegetarian gluten breakfast pasta chicken soup salad cake snack grocery beef pork fish rice cheese chocolate vegetable fruit sauce bread cookie noodle curry delicious tasty spicy 食谱 做饭
diet nutrition calorie protein carbohydrate vitamin nutrient keto healthy macronutrient 营养
wine beer cocktail drink beverage sake whisky alcohol brewery coffee tea
fitness workout exercise gym muscle cardio yoga athlete jogging strength marathon stretching 健身
health medical doctor symptom disease illness patient clinical treatment drug medicine medication diagnosis hospital therapy vaccine cancer diabetes covid flu virus infection cardiac heart blood surgery chronic alzheimer asthma obesity depression pandemic pharmaceutical 医疗 健康
meditation mindfulness stress anxiety mood emotion wellbeing wellness sleep habit motivation mental
beauty cosmetic makeup skincare skin hair perfume fragrance lipstick moisturizer shampoo
fashion clothes clothing outfit dress wear shoes shirt jacket jeans wardrobe apparel accessory sneakers handbag bag jewelry necklace stylish boots coat sweater leather 服装
shop shopping buy purchase product store retailer ecommerce amazon ebay cart merchant brand seller marketplace 购物 商品
discount coupon deal promo voucher bargain cheap offer affordable cashback 优惠
price cost pricing expensive budget fee quote 价格
gift present birthday anniversary christmas wedding valentine celebration surprise occasion 礼物
electronics laptop smartphone phone headphones camera tablet gadget tv television iphone appliance smartwatch speaker earbuds wireless bluetooth console printer keyboard samsung sony macbook vacuum blender
shipping delivery parcel shipment courier freight logistics warehouse inventory 物流 库存
house home apartment property realty estate rent rental bedroom condo neighborhood landlord tenant lease realtor housing flat townhouse bathroom backyard suburb downtown 房产 租房
mortgage loan lender borrow repayment debt refinance credit installment amortization 贷款
furniture decor interior renovation sofa decorate diy plumbing
garden plant flower soil seed crop farm agriculture harvest fertilizer houseplant
pet dog cat puppy kitten animal veterinary breed wildlife bird 宠物
child kid parent baby toddler preschool family toy nursery
stock share equity ticker nasdaq dividend invest investor portfolio etf trading earnings bond valuation hedge securities shareholder dow nyse bullish bearish volatility asset fund ipo aapl tsla 股票 投资
finance financial money bank wealth savings retirement economy economic inflation gdp fiscal revenue profit 金融 财务
crypto cryptocurrency bitcoin ethereum blockchain nft defi wallet coin btc eth solana web3 altcoin dogecoin litecoin cardano ripple xrp binance coinbase 区块 比特
currency exchange forex dollar euro yen pound usd eur gbp jpy rupee peso 汇率
tax vat deduction irs accounting bookkeeping invoice expense receipt payroll ledger 发票 会计
payment pay checkout billing subscription refund stripe paypal transaction 支付 退款
insurance insurer premium claim deductible policyholder
job career hiring employer vacancy recruit recruiter employment salary position internship candidate freelance talent opening hire profession workplace engineer manager nurse wage 招聘 求职
resume cv interview applicant linkedin qualification 简历 面试
company business startup corporation enterprise firm industry competitor founder entrepreneur organization 公司 企业
marketing advertising ad campaign ppc promotion audience branding copywriting slogan adwords 营销 广告
seo keyword serp backlink ranking organic sitemap
sales lead crm prospect customer client salesforce hubspot outreach 客户 销售
helpdesk support ticket complaint zendesk faq inquiry 工单
twitter tweet instagram facebook tiktok social hashtag follower influencer reddit post viral 社交
email mail inbox gmail outlook newsletter smtp imap mailbox 邮件 邮箱
message chat sms slack whatsapp telegram discord notify notification messenger 消息 通知
calendar schedule meeting agenda appointment reminder remind deadline event 日历 会议 提醒
todo task checklist productivity organize kanban trello asana jira 待办 任务
note notebook memo journal diary jot bookmark notion evernote 笔记
form survey questionnaire poll respondent feedback 问卷 表单
news headline breaking journalism newspaper press article coverage happening latest today recent announcement 新闻
politics government election congress senate parliament vote politician president lobbying legislator minister biden trump diplomatic geopolitical sanction democrat republican 政治
law legal lawyer attorney court regulation statute legislation lawsuit contract rights compliance patent trademark criminal judge sue divorce custody copyright liability illegal penalty constitution 法律 合同
charity nonprofit donate donation volunteer philanthropy ngo foundation fundraising grant
religion bible quran prayer scripture verse faith spiritual hadith church islam christian
astrology horoscope zodiac tarot fortune numerology aries taurus leo virgo libra scorpio sagittarius capricorn aquarius pisces 星座
personality mbti introvert extrovert trait temperament psychology enneagram
dating relationship romance romantic partner friend
history historical ancient century medieval era civilization empire war renaissance dynasty 历史
art painting artist museum artwork gallery sculpture exhibition masterpiece 艺术
music song playlist album singer band lyrics spotify genre jazz rock pop melody concert rap hiphop classical tune musician soundtrack 音乐 歌曲
guitar chord piano instrument notation midi fret tablature
podcast episode listen audiobook radio 播客
movie film cinema actor netflix series show drama comedy thriller documentary anime sitcom watch streaming hulu disney hbo horror marvel imdb director trailer 电影
video youtube clip footage vlog subtitle mp4 ffmpeg 视频
audio speech voice sound pronounce spoken aloud narration tts mp3 recording transcribe transcript 语音 音频
image photo picture photograph png jpg jpeg thumbnail wallpaper crop resize blur illustration 图片 照片 图像
meme gif funny joke humor laugh prank emoji sticker roast
book novel author literature fiction ebook reader bestseller chapter 小说 书籍
story storytelling tale narrative character plot poem poetry fantasy adventure roleplay 故事
game gaming play player videogame steam xbox playstation nintendo rpg multiplayer minecraft pokemon gamer fortnite zelda mario esports shooter 游戏
puzzle riddle crossword sudoku chess trivia quiz checkers cards dice tictactoe
sport football soccer basketball baseball tennis hockey cricket golf nba nfl league tournament championship playoff team bowl olympics fifa premier scorer stadium coach 体育 足球
hiking camping outdoor trail ski surf beach mountain park fishing
theater festival concert nightlife entertainment broadway venue
course learn education lesson tutor student teacher class curriculum study university college school exam coursera certification beginner udemy edx lecture syllabus degree homework 课程 学习
flashcard memorize repetition recall anki vocabulary
translate translation language spanish french german japanese chinese korean italian english portuguese russian arabic multilingual bilingual fluent ielts toefl 翻译
grammar spelling proofread rephrase paraphrase rewrite reword essay tone wording polish 润色
summary summarize tldr digest condense overview recap gist synopsis 摘要 总结
research paper academic scholarly journal citation arxiv pubmed publication thesis scientific bibliography bibtex literature 论文
math calculate calculator equation formula arithmetic algebra calculus integral derivative multiply divide geometry sqrt 计算 数学
statistics regression correlation variance probability distribution hypothesis bayesian median outlier 统计
physics chemistry molecule quantum chemical atom particle compound reaction
biology gene protein dna genome cell rna species bioinformatics
space nasa astronomy planet mars moon galaxy rover astronaut telescope orbit star rocket iss exoplanet 太空
timezone clock utc dst daylight hour timestamp 时区
encyclopedia wikipedia wiki fact knowledge definition dictionary
domain dns whois registrar tld hostname subdomain nameserver 域名
website webpage site url link web homepage blog wordpress 网站 网页
qr barcode scan scanner ocr handwriting
compare comparison versus vs difference alternative 比较 对比
rating review testimonial opinion reputation sentiment 评价
`
