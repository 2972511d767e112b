"""From the text as read to normalised passages, each of which maps back to the original."""
