from hypothesis import settings

# Seeded, and with no deadline: a loaded machine must not fail a test.
settings.register_profile("suite", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("suite")
