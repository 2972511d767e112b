"""What tells a name from a title where no label does. Model-written lists, not census data."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


KOREAN_SURNAMES = (
    "남궁|황보|제갈|선우|독고|사공|서문|"
    "[김이박최정강조윤장임한오서신권황안송전홍유류고문양손배백허남심노하곽성차주우구민나진지엄채원천방공현함변염"
    "여추도소석선설마길연위표명기반라왕금옥육인맹제모탁국어은편용예경봉사부]"
)
KOREAN_GIVEN_SYLLABLES = (
    "가강건겸결경계관광교구국권규균근금기길꽃나난남노누늘다단담대덕도동두든라란람랑래려련렬령례로록롱루룡륜률리린림"
    "마만명모무문미민바반배백범별병보복봄봉비빈빛사산삼상새샘서석선설섭성세소솔솜송수숙순슬승시식신실아안애야양언엘"
    "여연열엽영예오옥온완요용우욱운울웅원유윤율은을음의이익인일임자장재전정제조종주준중지진찬창채천철청초춘충치탁태"
    "택표필하학한해향헌혁현형혜호홍화환황회효후훈훤휘흠흥희름"
)
# Words that are shaped like a name.
KOREAN_WORDS = _words("""
    공동체 공정성 진정성 정체성 유전자 주인공 도서관 한국인 한국어 고양이 강아지 어린이 소나기 소나무
    이야기 기본권 민주화 정보화 고령화 양극화 도시화 인간성 사회성 가치관 신재생 지구인 전문가 소비자
    노동자 장애인 이주민 여가수 소감문 기행문 설명문 서평문 반성문 제안서 보고서 연설문 주장문 편지글
    마무리 나가며 마치며 맺음말 고등학생 한국사 선생님 고사리 사용자 지원자 정치인 연예인 현대인 신조어
    차별화 조부모 부모님 우리집 신기술 이기심 이타심 배려심 성장기 사춘기 유학생 여학생 남학생 장학생
    고교생 신입생 전학생 이과생 문과생 한식 조선인 한반도 제주도 경기도 강원도 서울시 부산시 원주민 정의란
    우정 서론 주제 제목 이름 성명 반장 부반장 부회장 소개 진로 국어 문학 사회 도덕 기술 한문 정보 선생
    조사 문제 정리 소감 제출 지도 이상 모두 우리 오늘 인권 공부 사랑 여행 여름 학번 학년 날짜
""")
KOREAN_PARTICLES = (
    "이|가|은|는|을|를|의|와|과|도|만|아|야|에|에게|한테|께|께서|서|랑|하고|보다|처럼|로|으로|부터|까지|라고|라는|란|라|"
    "고|며|다|네|요|예요|에요|입니다|였다|었다|님|씨|군|양|학생|쌤|선생님"
)

GIVEN_NAMES = _words("""
    aaron abigail adam aiden alex alexander alice amanda amelia amy ana andrew anna anthony april ashley ava
    ben benjamin bill brandon brian carlos charles charlotte chloe chris christopher daniel david diego
    dylan edward elijah elizabeth ella emily emma eric ethan evelyn fatima gabriel george grace hannah harry
    henry isabella jack jacob james jane jason jennifer jessica john jose joseph joshua juan julia justin
    kate kevin laura lauren leo liam lily logan lucas lucy luis luke madison maria mark mary mason matthew
    max maya megan mia michael mohammed natalie nathan nicholas nicole noah oliver olivia omar owen paul
    peter priya rachel robert rose ryan sam samantha samuel sara sarah sofia sophia sophie thomas tom tyler
    victoria will william zoe
""")
SURNAMES = _words("""
    ahn anderson bae baek brown chen cho choi chung davis doe garcia gonzalez han hernandez hong hwang
    jackson jang jeon jeong johnson jones jung kang kim kwon lee li lim liu lopez martin martinez miller
    moore nguyen park patel rodriguez seo shin singh smith taylor thompson tran wang williams wilson yang
    yoo yoon zhang
""")
NAME_PARTICLES = _words("al bin da de del der di du la van von")
# Words of titles, headings and headers, which are in no name.
ENGLISH_WORDS = _words("""
    a about abstract academy after all am american an analysis and are argument argumentative as assignment at
    be because before being best between big biology block body book but by can chapter cited class college
    conclusion course date dear do does draft dream due end english essay every far final first for friend
    from future global goodbye grade great he hello her here high him his history homework honors hour how i
    id if in into introduction is it its last life lit literature love me media mr mrs ms my name narrative
    new no not now number of on one or our outline over page paper paragraph part period personal persuasive
    principal professor prompt references reflection regards report research response review school science
    section senator she should sincerely social society sources state states story student studies summary
    teacher thank thanks that the their them then there they thesis this title to today too topic truly unit
    united university unknown us using versus vs war was way we were what when where which who why with
    without word words works world writing you your yours
""")
