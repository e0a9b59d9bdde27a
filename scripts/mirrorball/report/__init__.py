"""The auditor's report: a static site made from the analysis, the attacks and the vectors."""
