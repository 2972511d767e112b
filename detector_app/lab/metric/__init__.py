"""Paper 2: learned distances between a text and a model's answer to the same prompt."""
