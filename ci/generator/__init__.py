"""What ci/generate runs. operations.py is the data, and files.py says what is made from it."""
