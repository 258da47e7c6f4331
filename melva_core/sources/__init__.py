"""From what a user names to pages: files, folders, archives, standard input and URLs."""
