"""The auditor's report, as a site that opens from disk."""
