"""Files that ship with the app: profiles, trained weights, prompts, translations and samples."""
