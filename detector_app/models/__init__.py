"""The pretrained models: which they are, how they are installed, and how they are run."""
