import pytest

from facts import line_with, mentions
from mirrorball.bench.record import recorded
from mirrorball.cli import mirrorball
from mirrorball.families.agreement.explanation import ONE_TRICK
from mirrorball.families.noise.claims import BREAK_CLAIMS
from mirrorball.provers import PROVERS
from noise_grades import graded_as_noise_does, noise_grades

NK = "NK:\n  <- s\n  ...\n  -> e, es\n  <- e, ee\n"


def test_by_default_coq_and_the_attacks_are_run_and_the_ledger_is_added(cli, only_programs):
    only_programs("coqc")
    (result,) = cli("analyze", "Noise_NK_25519_STROBEv1.0.2", "--json").json
    for claim in result["claims"]:
        fresh = {"holds": "coq", "broken": "attack"}[claim["verdict"]]
        evidence = {item["kind"]: item["recorded"] for item in claim["evidence"]}
        provers = () if claim["id"].endswith(BREAK_CLAIMS) else ("tamarin", "proverif")
        assert evidence == {fresh: False} | dict.fromkeys(provers, True)


@pytest.mark.parametrize("prover", ["tamarin", "proverif"])
def test_an_absent_prover_is_shown_as_recorded(cli, only_programs, prover):
    only_programs()
    assert line_with(
        cli("analyze", "NK", "--prover", prover).out, f"{PROVERS[prover].title} recorded"
    )
    for result in cli("analyze", "NK", "XX", "IK", "--prover", prover, "--json").json:
        assert graded_as_noise_does(result) == noise_grades(result["protocol"])
        evidence = (item for claim in result["claims"] for item in claim["evidence"])
        assert {item["recorded"] for item in evidence if item["kind"] == prover} == {True}


def test_a_file_as_windows_saves_it(cli, tmp_path):
    path = tmp_path / "my [bold] pattern.txt"
    path.write_bytes(NK[4:].replace("\n", "\r\n").replace("->", "→").encode("utf-8-sig"))
    (result,) = cli("analyze", path, "--json").json
    assert (result["protocol"], graded_as_noise_does(result)) == (
        "myboldpattern",
        [(0, 2), (2, 1), (0, 5), (2, 1)],
    )


def test_a_file_cannot_borrow_the_verdicts_of_its_namesake(cli, tmp_path):
    (tmp_path / "p").write_text("XX:\n-> e\n<- e, ee\n")
    (result,) = cli("analyze", tmp_path / "p", "--json").json
    assert {e["kind"] for claim in result["claims"] for e in claim["evidence"]} == {"coq", "attack"}


def test_patterns_side_by_side(cli):
    rows = [line.split() for line in cli("analyze", "NK", "XX", "NKpsk0").out.splitlines()]
    figures = recorded()["cortex-m4"]
    cycles = f"{2 * figures['x25519'].cycles + figures['x25519-base'].cycles:,}"
    grades = ["0/2", "2/1", "0/5", "2/1", "2/1", "-/3", "none", "none"]
    assert ["NK", "2", "96", "2", *grades, cycles] in rows
    assert ["XX", "3", "192", "3", "0/0", "2/1", "2/5", "2/5", "2/5", "2/5", "8/1"] in [
        r[:-3] for r in rows
    ]
    assert ["2/2", "2/5", "2/5", "2/5", "2/5", "now", "now"] in rows  # NKpsk0 with its psk


def test_jka_results_carry_their_caveats(cli):
    out = cli("analyze", "P01", "P05-unbound").out
    results = cli("analyze", "P01", "P05-unbound", "--json").json
    published, ours = (result["caveats"] for result in results)
    assert "n/a" in out and all(caveat in out for caveat in (*published, *ours))
    assert ONE_TRICK in published and any(mentions(caveat, "P05-unbound paper") for caveat in ours)


def test_require(cli):
    assert cli("analyze", "IK", "--require", "payload-1-source-1").status == 0
    result = cli("analyze", "IK", "--require", "payload-1-source-2")
    assert result.status == 1 and mentions(result.err, "IK payload-1-source-2 broken")
    assert cli("analyze", "P04", "--prover", "coq", "--require", "kci").status == 0


@pytest.mark.parametrize(
    ("arguments", "facts"),
    [
        ("analyze xx", "'xx' XX"),
        ("analyze " + "X" * 5000, "name file"),
        ("analyze NNpsk7", "message 7"),
        ("analyze invalid", "invalid:2: 'es' responder's 's'"),
        ("analyze huge", "huge: 16,384"),
        ("analyze utf16", "utf16: UTF-8"),
        ("analyze .", "directory"),
        ("analyze NNpsk0 --dialect disco-c", "NNpsk0 psk disco-c"),
        ("analyze XX --dialect other", "--dialect"),
        ("analyze XX --require nothing", "claim 'nothing'"),
        ("attack XX payload-9-source-1", "claim 'payload-9-source-1'"),
        ("attack", "PROTOCOL"),
        ("attack --rerun invalid", "invalid:1: JSON"),
        ("model XX", "--prover"),
        ("header P04", "P04 JKA pattern"),
        ("vectors check absent.json", "absent.json: file"),
        ("prove --record --lemma sanity", "--record --lemma"),
        ("prove --record invalid", "--record catalogue"),
        ("analyze XXfallback+hfs", "K2"),
        ("analyze Noise_XXhfs_25519+Kyber1024_ChaChaPoly_SHA256", "'Kyber1024'"),
        ("analyze Noise_XX_MLKEM768_ChaChaPoly_SHA256", "'MLKEM768'"),
        ("analyze Pipes --dialect libdisco", "Pipes standard"),
        ("model XXfallback --prover proverif", "ProVerif model XXfallback"),
        ("prove Pipes", "Tamarin model Pipes"),
        ("analyze XX --differences", "--differences --against"),
        ("analyze P04 --against noise", "P04 25519_ChaChaPoly_SHA256"),
        ("analyze --require nothing", "claim 'nothing'"),
        (
            "analyze N --require responder-transport-source-1",
            "claim 'responder-transport-source-1'",
        ),
        ("analyze KK:->s;<-s;->e,es,ss;<-e,ee,se", "se:2: pre-message"),
        ("analyze Mine:->e;<-e,xx", "xx:2: token 'xx'"),
        ("analyze Mine:->psk", "attack --invalid"),
        ("attack XX --invalid", "XX rule --invalid"),
        ("attack Mine:->e,ee --invalid", "rule 1"),
        ("ask XX secrecy 9", "1, 2, 3, 4, 5, responder-transport"),
        ("ask NN secrecy 1 --leak psk", "initiator-e, responder-e"),
        ("ask NN secret 1", "property 'secret'"),
        ("ask NN no-replay 1 --passive", "--passive secrecy"),
        ("ask NN secrecy 2 --after-receiving", "--after-receiving transport"),
        ("ask N secrecy 2 --after-receiving", "--after-receiving both"),
        ("analyze NN --require m2_secrecy_rs", "claim 'm2_secrecy_rs'"),
        ("search --require m2_secrecy_everything", "'m2_secrecy_everything' bounds"),
        ("ask P04 secrecy 1", "P04 question"),
        (
            "search --require initiator-transport-source2",
            "'initiator-transport-source2' initiator-transport-source-2",
        ),
        (
            "vectors generate Noise_XK_secp256k1_ChaChaPoly_SHA256",
            "Noise_XK_secp256k1_ChaChaPoly_SHA256 vectors",
        ),
        ("conform --pattern Noise_N_448_AESGCM_SHA256 -- true", "448_AESGCM_SHA256 --dialect"),
        ("vectors generate Pipes", "Noise_Pipes_25519_ChaChaPoly_SHA256 vectors"),
        ("nonsense", "command 'nonsense'"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_input_gives_one_message(cli, tmp_path, monkeypatch, arguments, facts):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "invalid").write_text("-> e\n<- e, es\n")
    (tmp_path / "huge").write_text("\n" * 20_000)
    (tmp_path / "utf16").write_text(NK, "utf-16")
    result = cli(*arguments.split())
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert mentions(result.err, facts)


@pytest.mark.parametrize(
    ("arguments", "program"),
    [
        ("analyze NN", "coqc"),
        ("analyze NNpsk1 --prover tamarin", "tamarin-prover"),
        ("prove NN --prover proverif", "proverif"),
        ("vectors check v.json --target msp430", "clang"),
    ],
)
def test_a_missing_program_gives_one_message(
    cli, tmp_path, monkeypatch, only_programs, arguments, program
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "v.json").write_text(cli("vectors", "generate", "N").out)
    only_programs()
    result = cli(*arguments.split())
    assert (result.status, result.err.count("\n")) == (3, 1)
    assert mentions(result.err, f"{program} PATH")
    assert mentions(cli("doctor").out, "missing")


def test_a_pattern_on_one_line(cli):
    assert cli("model", "NK: <- s; ...; -> e, es; <- e, ee", "--prover", "tamarin") == cli(
        "model", "NK", "--prover", "tamarin"
    )
    refused = cli("analyze", "Mine: -> e; <- e, xx")
    assert refused.status == 2 and mentions(refused.err, "token 'xx'")


def test_doctor_gives_a_command_for_what_debian_has(cli, only_programs):
    only_programs("cc")
    line = next(line for line in cli("doctor").out.splitlines() if "apt-get install" in line)
    assert "coq" in line.split() and "gcc" not in line.split() and "tamarin" not in line


@pytest.mark.parametrize(
    "command",
    [*sorted(set(mirrorball.commands) - {"vectors"}), "vectors check", "vectors generate"],
)
def test_help_has_an_example(cli, command):
    assert f"Example: mirrorball {command}" in cli(*command.split(), "--help").out
