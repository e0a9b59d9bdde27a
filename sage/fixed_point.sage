# The attack on P05 as printed, in groups small enough to search for its fixed point.
# Mallory guesses t2, sends E2' = M - (t1 + t2)*S2, and wins if E2' hashes to her guess.
import matplotlib

matplotlib.use("svg")
from matplotlib import pyplot

load("groups.sage")
load("protocols.sage")
set_random_seed(0)
RUNS = 100


def hashes_to_break(group):
    p1, _ = parties("P05", group)
    S1, S2, E1 = p1.S, p1.peer_S, p1.opening()
    t1, t2, m = p1.t(b"t1", E1), secret(group), secret(group)
    E2 = m * group.G - (t1 + t2) * S2
    tries = 1
    while p1.t(b"t2", E2) != t2:
        # The next M, and after all of them the next guess.
        m, E2, tries = m + 1, E2 + group.G, tries + 1
        if tries % group.order == 0:
            t2, E2 = (t2 + 1) % group.order, E2 - S2
    assert p1.shared(E2) == [m * ((t1 + t2) * S1 + E1)]
    return tries


orders, costs = [], []
for group in map(toy_group, (5, 6, 7, 8, 9, 10, 11, 12)):
    orders.append(int(group.order))
    costs.append(float(sum(hashes_to_break(group) for _ in range(RUNS)) / RUNS))
    print(f"order {orders[-1]:5}: {costs[-1]:7.1f} hashes on average over {RUNS} attacks")
    assert 1 / 2 < costs[-1] / orders[-1] < 2

pyplot.rcParams.update({"svg.hashsalt": "mirrorball", "svg.fonttype": "none"})
figure, axes = pyplot.subplots(figsize=(5.5r, 3.5r), layout="constrained")
axes.loglog(orders, costs, "o", label=f"measured, mean of {RUNS} attacks")
axes.loglog(orders, orders, "-", label="the order")
axes.loglog(orders, [order**0.5r for order in orders], "--", label="its square root")
axes.set(xlabel="Order of the group", ylabel="Hashes", title="Breaking P05 as printed")
axes.legend()
figure.savefig("../docs/p05-fixed-point.svg", metadata={"Date": None, "Creator": "sage/fixed_point.sage"})
