"""Everything that talks to an OpenAI-compatible endpoint, and what is masked before it does."""
