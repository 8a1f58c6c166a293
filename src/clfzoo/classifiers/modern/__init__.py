"""`auto`, and the classifiers that were made to be its members."""
