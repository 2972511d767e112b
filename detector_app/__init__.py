"""EssayLens: checks essays for LLM writing."""
