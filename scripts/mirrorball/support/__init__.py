"""Plumbing that knows nothing of protocols: files, errors, programs and the cache."""
