"""The grades in revision 34 of Trevor Perrin's Noise specification (7.7, 7.8 and 18.2)."""

from mirrorball_ref.catalogue import named_pattern

# Source/destination of each payload that Noise lists. Its table omits the last row of X1N.
PAYLOADS = {
    "N": "0/2",
    "K": "1/2",
    "X": "1/2",
    "NN": "0/0 0/1 0/1",
    "NK": "0/2 2/1 0/5",
    "NX": "0/0 2/1 0/5",
    "XN": "0/0 0/1 2/1 0/5",
    "XK": "0/2 2/1 2/5 2/5",
    "XX": "0/0 2/1 2/5 2/5",
    "KN": "0/0 0/3 2/1 0/5",
    "KK": "1/2 2/4 2/5 2/5",
    "KX": "0/0 2/3 2/5 2/5",
    "IN": "0/0 0/3 2/1 0/5",
    "IK": "1/2 2/4 2/5 2/5",
    "IX": "0/0 2/3 2/5 2/5",
    "NK1": "0/0 2/1 0/5",
    "NX1": "0/0 0/1 0/3 2/1 0/5",
    "X1N": "0/0 0/1 0/1 0/3 2/1 0/5",
    "X1K": "0/2 2/1 0/5 2/3 2/5 2/5",
    "XK1": "0/0 2/1 2/5 2/5",
    "X1K1": "0/0 2/1 0/5 2/3 2/5 2/5",
    "X1X": "0/0 2/1 0/5 2/3 2/5 2/5",
    "XX1": "0/0 0/1 2/3 2/5 2/5",
    "X1X1": "0/0 0/1 0/3 2/3 2/5 2/5",
    "K1N": "0/0 0/1 2/1 0/5",
    "K1K": "0/2 2/1 2/5 2/5",
    "KK1": "0/0 2/3 2/5 2/5",
    "K1K1": "0/0 2/1 2/5 2/5",
    "K1X": "0/0 2/1 2/5 2/5",
    "KX1": "0/0 0/3 2/3 2/5 2/5",
    "K1X1": "0/0 0/1 2/3 2/5 2/5",
    "I1N": "0/0 0/1 2/1 0/5",
    "I1K": "0/2 2/1 2/5 2/5",
    "IK1": "0/0 2/3 2/5 2/5",
    "I1K1": "0/0 2/1 2/5 2/5",
    "I1X": "0/0 2/1 2/5 2/5",
    "IX1": "0/0 0/3 2/3 2/5 2/5",
    "I1X1": "0/0 0/1 2/3 2/5 2/5",
}
# Identity hiding for the initiator and the responder. None stands for no static key.
HIDING = {
    "N": (None, 3),
    "K": (5, 5),
    "X": (4, 3),
    "NN": (None, None),
    "NK": (None, 3),
    "NX": (None, 1),
    "XN": (2, None),
    "XK": (8, 3),
    "XX": (8, 1),
    "KN": (7, None),
    "KK": (5, 5),
    "KX": (7, 6),
    "IN": (0, None),
    "IK": (4, 3),
    "IX": (0, 6),
    "NK1": (None, 9),
    "XK1": (8, 9),
    "IK1": (0, 9),
}


def listed_grades(name):
    return [tuple(map(int, pair.split("/"))) for pair in PAYLOADS[name].split()]


def noise_grades(name):
    """The listed rows, then the transport rows that Noise leaves out."""
    pattern, rows = named_pattern(name), listed_grades(name)
    if pattern.is_one_way:
        return rows * 2
    while len(rows) < len(pattern.messages) + 2:
        rows.append(rows[-2])  # unlisted: as the same party's previous payload
    return rows


def graded_as_noise_does(result):
    """From `analyze --json`. Noise grades the last payload for a sender that has received one."""
    rows = (payload.get("after_receiving", payload) for payload in result["payloads"])
    return [(row["source"], row["destination"]) for row in rows]
