"""Pictures, pages, films and tables."""
