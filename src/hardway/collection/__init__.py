"""What the three kinds of entry share: books, revisions, tags, media, search and the trash."""
