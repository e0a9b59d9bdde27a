import pytest

from agreements_in_bulk import attacked_claims, proved_claims, remember_arithmetic
from mirrorball.families.agreement.protocol import JkaProtocol
from random_agreements import random_agreement
from subjects import IS_LONG_RUN

COUNT, BATCH = (1000, 100) if IS_LONG_RUN else (25, 25)


@pytest.mark.parametrize("first", range(0, COUNT, BATCH))
def test_each_claim_is_proved_or_attacked_and_never_both(first, monkeypatch):
    remember_arithmetic(monkeypatch)
    seeds = range(first, first + BATCH)
    subjects = [JkaProtocol(random_agreement(seed)) for seed in seeds]
    for seed, subject, proved in zip(seeds, subjects, proved_claims(subjects), strict=True):
        attacked = attacked_claims(subject, tries_the_rest=seed % 5 == 0)
        assert proved == {claim.id for claim in subject.claims} - attacked, subject.argument
