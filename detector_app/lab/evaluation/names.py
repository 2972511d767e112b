"""The methods' names, apart from their code so that the command line can list them without loading it."""

ONE_PASS = ("likelihood", "logrank", "entropy", "lrr", "fast-detectgpt")
NAMES = (
    *("tocsin", "simllm", "weighted-sweep", "weighted-kde", "sigmoid-sweep", "sigmoid-kde"),
    *("mpnet", "metric-fulltext", "metric-sentence", "verdict"),
    *ONE_PASS,
    *("detectgpt", "roberta"),
)
