"""The models that the app knows."""

from dataclasses import dataclass
from enum import Enum
from itertools import chain


class Kind(Enum):
    BART = "bart"
    ENCODER = "encoder"
    EMBEDDER = "embedder"


@dataclass(frozen=True)
class Tokens:
    """The special token ids that frame a model's input. Configs get these wrong, so they are stated here."""

    before: tuple[int, ...] = (0,)
    after: tuple[int, ...] = (2,)
    decoder_start: tuple[int, ...] = ()
    end: int = 2
    mask: int = -1


@dataclass(frozen=True)
class ModelSpec:
    key: str
    name: str
    repository: str
    revision: str
    kind: Kind
    languages: tuple[str, ...]
    tokens: Tokens
    sha256: str | None = None
    """Of the weights at that revision."""
    window: int = 254
    """Longer inputs are read in pieces of this many tokens."""
    copies: bool = False
    """It reproduces an intact text with no loss, so a drop needs no baseline pass."""
    required: bool = True
    downloadable: bool = True
    """False where its makers publish a SentencePiece model, and no `tokenizer.json` that can stand for it."""

    @property
    def graph_version(self) -> int:
        """Raise it when a graph takes other inputs and gives the same numbers: profiles then go on counting."""
        return 2 if self.kind is Kind.BART else 1


XLMR = ModelSpec(
    "xlm-r",
    "XLM-R",
    "FacebookAI/xlm-roberta-base",
    "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    Kind.ENCODER,
    ("ko", "en"),
    Tokens(mask=250001),
    sha256="6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb",
)
BART = ModelSpec(
    "bart",
    "BART-base",
    "facebook/bart-base",
    "aadd2ab0ae0c8268c7c9693540e9904811f36177",
    Kind.BART,
    ("en",),
    Tokens(decoder_start=(2, 0)),
    sha256="1bd3ac8e5b3ac71c77cf18fbcd8b113e0bfceced94c5cfbbb9a2b4bb4781190b",
    copies=True,
)
MPNET_MULTILINGUAL = ModelSpec(
    "mpnet-multilingual",
    "MPNet (multilingual)",
    "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
    "4328cf26390c98c5e3c738b4460a05b95f4911f5",
    Kind.EMBEDDER,
    ("ko", "en"),
    Tokens(),
    sha256="b5722100700c48b74c9c199c5f39ff9493c94d1497f719e791d4bc3861d7714a",
    window=126,
)
MPNET_ENGLISH = ModelSpec(
    "mpnet-english",
    "MPNet (English)",
    "sentence-transformers/all-mpnet-base-v2",
    "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    Kind.EMBEDDER,
    ("en",),
    Tokens(),
    sha256="78c0197b6159d92658e319bc1d72e4c73a9a03dd03815e70e555c5ef05615658",
)
# The KoBART repositories could not be reached to read a commit from. The hash of the weights identifies them.
KOBART = ModelSpec(
    "kobart",
    "KoBART (summarisation)",
    "digit82/kobart-summarization",
    "main",
    Kind.BART,
    ("ko",),
    Tokens(before=(), after=(), decoder_start=(1,), end=1),
    required=False,
)
KOBART_BASE = ModelSpec(
    "kobart-base",
    "KoBART (base v2)",
    "gogamza/kobart-base-v2",
    "main",
    Kind.BART,
    ("ko",),
    Tokens(after=(1,), decoder_start=(1,), end=1),
    required=False,
)
MBERT = ModelSpec(
    "mbert",
    "BERT (multilingual)",
    "google-bert/bert-base-multilingual-cased",
    "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
    Kind.ENCODER,
    ("ko", "en"),
    Tokens(before=(101,), after=(102,), mask=103),
    sha256="876f584f15ebf14887dec17539c114bb99a032e96b9e72507a51c41e205337fc",
    required=False,
)


def _from_a_folder(key: str, name: str, repository: str, kind: Kind, language: str, tokens: Tokens) -> ModelSpec:
    return ModelSpec(key, name, repository, "main", kind, (language,), tokens, required=False, downloadable=False)


# Paper 1's other scorers (Appendices A and E). Their weights could not be reached, so none of these has been run.
_KOBERT_TOKENS = Tokens(before=(2,), after=(3,), mask=4)
KOBERT = _from_a_folder("kobert", "KoBERT", "skt/kobert-base-v1", Kind.ENCODER, "ko", _KOBERT_TOKENS)
DISTIL_KOBERT = _from_a_folder(
    "distil-kobert", "Distil-KoBERT", "monologg/distilkobert", Kind.ENCODER, "ko", _KOBERT_TOKENS
)
BARTPHO = _from_a_folder("bartpho", "BARTpho", "vinai/bartpho-syllable", Kind.BART, "vi", Tokens(decoder_start=(2, 0)))
WANGCHANBERTA = _from_a_folder(
    "wangchanberta",
    "WangchanBERTa",
    "airesearch/wangchanberta-base-att-spm-uncased",
    Kind.ENCODER,
    "th",
    Tokens(before=(5,), after=(6,), mask=25004),
)
_INDONESIAN = 250032
MBART = _from_a_folder(
    "mbart",
    "mBART-50",
    "facebook/mbart-large-50",
    Kind.BART,
    "id",
    Tokens(before=(_INDONESIAN,), decoder_start=(2, _INDONESIAN)),
)

SCORER_CHOICES = {
    "ko": (XLMR, KOBART, KOBART_BASE, KOBERT, DISTIL_KOBERT, MBERT),
    "en": (BART, XLMR, MBERT),
    "vi": (XLMR, BARTPHO, MBERT),
    "th": (XLMR, WANGCHANBERTA, MBERT),
    "id": (XLMR, MBART, MBERT),
}
"""What Settings offers. The first is the standard one."""

MODELS = {
    spec.key: spec
    for spec in (
        XLMR,
        BART,
        MPNET_MULTILINGUAL,
        MPNET_ENGLISH,
        KOBART,
        KOBART_BASE,
        MBERT,
        *chain(*SCORER_CHOICES.values()),
    )
}
DEFAULT_MODELS = (XLMR, BART, MPNET_MULTILINGUAL, MPNET_ENGLISH, KOBART)

# Where none is chosen, in order of preference. Any other language takes the multilingual model.
SCORERS = {"ko": (KOBART_BASE, KOBART, XLMR), "en": (BART,)}
EMBEDDERS = {"en": MPNET_ENGLISH}
