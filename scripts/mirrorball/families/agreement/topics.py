"""The weaknesses that a variant may have, each with the names of the attacks that would show it."""

from mirrorball.model.explanation import Rank, Topic

from . import late_identity

# An attack on one of these also breaks each claim that allows a leak, which is then no news.
WITHOUT_LEAKS = {
    Topic(
        Rank.HIGH,
        "A key agreement can be deceived about the peer with no secret leaked",
        "A party accepts a message, or shares a key, with someone other than it believes. The "
        "attack shows whether that party must be its own peer.",
        "Use P04, which is proved to authenticate both parties, with a key that takes their "
        "static keys and the transcript.",
        spans_family=True,
    ): ["responder-auth", "initiator-auth", "no-unknown-key-share"]
}
TOPICS = {
    Topic(
        Rank.HIGH,
        "A public ephemeral that is seen early or used twice lets the peer be impersonated",
        "No secret need leak. A device that precomputes an ephemeral and resends it on a retry "
        "accepts the attacker as its peer.",
        "Use P04. Or make a new ephemeral for every attempt, and show it to nobody before its "
        "turn.",
        spans_family=True,
    ): ["public-ephemeral-exposure", "ephemeral-reuse"],
    Topic(
        Rank.MEDIUM,
        "JKA: a responder that learns S1 after sending E2 accepts a key that nobody holds",
        "The attacker names a static key to suit the run. The paper leaves this order open; "
        "the reference fixes S1 first and is not affected.",
        "Fix the initiator's static key before sending E2.",
        spans_family=True,
    ): [late_identity.NAME],
    Topic(
        Rank.MEDIUM,
        "A key agreement's first payload, app1, lacks strong forward secrecy",
        "Anyone can answer P1, record app1, and read it once P2's static secret leaks.",
        "Let P1 send nothing that must outlive that secret until it has accepted app2.",
        spans_family=True,
    ): ["app1-strong-forward-secrecy"],
    Topic(
        Rank.LOW,
        "Some key agreements do not survive the leak of a key",
        "A leaked static or ephemeral secret opens sessions, or lets a peer be impersonated.",
        "Use P04. It is proved to authenticate if a party's own static or ephemeral secret leaks, "
        "and to keep its key from an eavesdropper who has both static secrets.",
        spans_family=True,
    ): ["kci", "forward-secrecy", "backward-secrecy", "ephemeral-leak"],
}
