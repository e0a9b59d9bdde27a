"""Reads a key agreement in the notation of docs/jka.md, and refuses what lies outside it."""

import ast
import re
from dataclasses import dataclass, field

from ..errors import PatternError
from ..notation import MAX_NAME_LENGTH
from .description import NAMES, SCALARS, TRANSCRIPT, Description, Hash, Secret
from .polynomial import Polynomial

MAX_LINES = 40
MAX_LINE_LENGTH = 300
MAX_HASHES = 4
MAX_SECRETS = 4
MAX_HASH_DEGREE = 4
MAX_TERMS = 32
MAX_COEFFICIENT = 1000

# As a word processor or a paper would have them.
_TYPOGRAPHY = str.maketrans(
    {"\u2192": "->", "\u2190": "<-", "\u2212": "-", "\u00b7": "*", "\u201c": '"', "\u201d": '"'}
)
_FLOWS = {
    ("-> E1", "<- E2"): (False, True),
    ("-> commit(E1)", "<- E2", "-> E1"): (True, True),
    ("-> N1", "<- N2"): (False, False),
}
_KEYS = [name for names in SCALARS.values() for name in names]
_RESERVED = {*_KEYS, "n1", "n2", "m", "hash", "handed", "commit", "kdf", TRANSCRIPT}
_COMMITMENT_LABEL = "h1"


@dataclass(frozen=True)
class Parsed:
    name: str
    text: str  # without its name, comments or blank lines
    description: Description


def is_agreement_notation(text: str) -> bool:
    """Noise's notation has no equations, and no numbered keys."""
    bare = re.sub("#.*", "", text.translate(_TYPOGRAPHY))
    return bool(re.search(r"(->|<-)\s*(commit\b|[EN][12]\b)|=\s*(kdf|hash)\s*\(", bare))


def parse_agreement(text: str, name: str = "Custom") -> Parsed:
    """`name` is used if the text has none. A semicolon also ends a line."""
    reader, kept = _Reader(), list[str]()
    statements = _statements(text)
    for index, (number, line) in enumerate(statements):
        try:
            if index >= MAX_LINES or len(line) > MAX_LINE_LENGTH:
                raise PatternError(
                    f"the limit is {MAX_LINES} lines of {MAX_LINE_LENGTH} characters"
                )
            if index == 0 and line.endswith(":"):
                name = _checked_name(line[:-1].strip())
            else:
                reader.read(line)
                kept.append(line)
        except PatternError as error:
            raise PatternError(error.reason, number) from None
    if not reader.key_inputs:
        last = statements[-1][0] if statements else None
        raise PatternError("the last line must be key = kdf(...)", last)
    hashes, secrets = tuple(reader.hashes), tuple(reader.secrets)
    label = reader.exponent_labels.get("e1")
    description = Description(*_FLOWS[reader.flow], hashes, secrets, reader.key_inputs, label)
    return Parsed(_checked_name(name), "\n".join(kept), description)


def _statements(text: str) -> list[tuple[int, str]]:
    """With their line numbers. In text of one line, each statement counts as a line."""
    lines = [line.partition("#")[0] for line in text.translate(_TYPOGRAPHY).splitlines()]
    if len(lines) == 1:
        lines = lines[0].split(";")
    return [
        (number, " ".join(part.split()))
        for number, line in enumerate(lines, start=1)
        for part in re.split(";|(?<=:)", line)
        if part.strip()
    ]


def _checked_name(name: str) -> str:
    if not re.fullmatch("[A-Za-z][A-Za-z0-9+-]*", name) or len(name) > MAX_NAME_LENGTH:
        raise PatternError(
            f"a name is a letter, then letters, digits, + and -, {MAX_NAME_LENGTH} at most"
        )
    return name


@dataclass
class _Reader:
    flow: tuple[str, ...] = ()
    hashes: list[Hash] = field(default_factory=list)
    secrets: list[Secret] = field(default_factory=list)
    defined: dict[str, Polynomial] = field(default_factory=dict)
    exponent_labels: dict[str, str] = field(default_factory=dict)
    key_inputs: tuple[str, ...] = ()

    def read(self, line: str) -> None:
        if self.key_inputs:
            raise PatternError("nothing may follow the key")
        if line.startswith(("->", "<-")):
            self._message(line[:2], line[2:].replace(" ", ""))
        elif self.flow not in _FLOWS:
            raise PatternError(f"expected the message {self._next_messages()}")
        else:
            self._definition(line)

    def _next_messages(self) -> str:
        count = len(self.flow)
        rests = [flow[count:] for flow in _FLOWS if flow[:count] == self.flow]
        return " or ".join(f"`{rest[0]}`" for rest in rests if rest)

    def _message(self, arrow: str, content: str) -> None:
        if self.flow in _FLOWS:
            raise PatternError("the handshake is complete; app1 and app2 follow it unwritten")
        flow = (*self.flow, f"{arrow} {content}")
        if any(known[: len(flow)] == flow for known in _FLOWS):
            self.flow = flow
            return
        reason = "the method covers no other order"
        if re.fullmatch("S[12]", content) or "," in content:
            reason = "each message has one field, and the static keys are known beforehand"
        elif not re.fullmatch(r"[EN][12]|commit\([EN][12]\)", content):
            reason = "the method covers no message with a scalar, or with a point that is not a key"
        raise PatternError(f"expected {self._next_messages()}: {reason}")

    def _definition(self, line: str) -> None:
        name, _, source = (part.strip() for part in line.partition("="))
        if not source or not re.fullmatch("D[0-9]?|[a-z][a-z0-9]{0,11}", name):
            raise PatternError("expected a definition of a lower-case name, of D or D1, or of key")
        if name in ("e1", "e2") and name not in self.exponent_labels and _FLOWS[self.flow][1]:
            self._exponent(name, _syntax(source))
            return
        if name in _RESERVED or name in self.defined or any(name == s.name for s in self.secrets):
            raise PatternError(f"{name} is reserved or already defined")
        node = _syntax(source)
        if name == "key":
            self._key(node)
        elif name.startswith("D"):
            self._secret(name, self._polynomial(node))
        elif (arguments := _arguments(node, "handed")) and len(arguments) == 1:
            self._hash(name, arguments[0], is_handed=True)
        elif _arguments(node, "hash") is not None:
            self._hash(name, node, is_handed=False)
        else:
            self.defined[name] = self._polynomial(node)

    def _exponent(self, name: str, node: ast.expr) -> None:
        inputs = [f"r{name[1]}", f"s{name[1]}"]
        if list(map(ast.unparse, (_arguments(node, "hash") or [])[1:])) != inputs:
            raise PatternError(f'{name} is reserved, or else is hash("label", {", ".join(inputs)})')
        self.exponent_labels[name] = _label(node)

    def _hash(self, name: str, node: ast.expr, is_handed: bool) -> None:
        label, rest = _label(node), (_arguments(node, "hash") or [])[1:]
        fresh = ("E1", "E2") if _FLOWS[self.flow][1] else ("N1", "N2")
        points = {"S1": "S1", "S2": "S2", fresh[0]: "E1", fresh[1]: "E2"}
        points |= {each: each for each in NAMES.values()}
        names = [ast.unparse(each) for each in rest]
        if not 1 <= len(names) <= len(points) or not set(names) <= set(points):
            raise PatternError(f"after its label a hash takes one to six of {', '.join(points)}")
        new = Hash(name, label, tuple(points[each] for each in names), is_handed)
        if is_handed and (new.inputs != ("E2",) or any(each.is_handed for each in self.hashes)):
            raise PatternError(f"P1 can be handed one hash, of {fresh[1]} alone")
        if any(each.label == label and (is_handed or each.is_handed) for each in self.hashes):
            raise PatternError("a handed hash needs a label of its own")
        if len(self.hashes) == MAX_HASHES:
            raise PatternError(f"the limit is {MAX_HASHES} hashes")
        twins = (each for each in self.hashes if (each.label, each.inputs) == (label, new.inputs))
        if twin := next(twins, None):
            raise PatternError(f"{name} is the same hash as {twin.name}")
        self.hashes.append(new)
        self.defined[name] = Polynomial.variable(name)

    def _secret(self, name: str, scalar: Polynomial) -> None:
        if not scalar:
            raise PatternError(f"{name} is always the identity, which the parties refuse")
        for party, peer_scalars in zip(("P2", "P1"), SCALARS.values(), strict=True):
            for monomial in scalar.split(peer_scalars):
                if len(monomial) > 1:
                    raise PatternError(
                        f"{party} cannot compute {name}: it has the points of "
                        f"{' and '.join(monomial)}, and cannot multiply points"
                    )
        if len(self.secrets) == MAX_SECRETS:
            raise PatternError(f"the limit is {MAX_SECRETS} secrets")
        self.secrets.append(Secret(name, scalar))

    def _key(self, node: ast.expr) -> None:
        names = tuple(map(ast.unparse, _arguments(node, "kdf") or ()))
        secrets = [secret.name for secret in self.secrets]
        allowed = ["S1", "S2", *NAMES.values(), TRANSCRIPT, *secrets]
        if not secrets:
            raise PatternError("the key needs a secret: define D first")
        if not names or not set(names) <= set(allowed) or len(set(names)) < len(names):
            raise PatternError(f"the key is kdf(...) of any of {', '.join(allowed)}, once each")
        if unused := [name for name in secrets if name not in names]:
            raise PatternError(f"{unused[0]} is defined, but does not go into the key")
        if self.exponent_labels.get("e1") != self.exponent_labels.get("e2"):
            raise PatternError("either both of e1 and e2 are hashed, with one label, or neither is")
        if any(each.label == self.exponent_labels.get("e1") for each in self.hashes):
            raise PatternError("the hashed exponents need a label of their own")
        self.key_inputs = names

    def _polynomial(self, node: ast.expr) -> Polynomial:
        match node:
            case ast.Constant(value=int(value)) if not isinstance(value, bool):
                result = Polynomial.number(value)
            case ast.Name(id=name):
                result = self._variable(name)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                result = -self._polynomial(operand)
            case ast.BinOp(left=left, op=ast.Add(), right=right):
                result = self._polynomial(left) + self._polynomial(right)
            case ast.BinOp(left=left, op=ast.Sub(), right=right):
                result = self._polynomial(left) - self._polynomial(right)
            case ast.BinOp(left=left, op=ast.Mult(), right=right):
                result = self._polynomial(left) * self._polynomial(right)
            case _:
                raise PatternError(
                    "a polynomial has only names, integers, +, - and *; a hash needs its own line"
                )
        return _within_limits(result)

    def _variable(self, name: str) -> Polynomial:
        if name in self.defined:
            return self.defined[name]
        if name in ("e1", "e2") and not _FLOWS[self.flow][1]:
            raise PatternError(f"there is no {name}: the parties send nonces")
        if name in _KEYS:
            return Polynomial.variable(name)
        if name.lower() in _KEYS:
            raise PatternError(f"write {name.lower()} for {name}: a secret is that multiple of G")
        raise PatternError(f"{name} is not a scalar or a hash defined above")


def _label(node: ast.expr) -> str:
    first, *_ = _arguments(node, "hash") or [node]
    label = first.value if isinstance(first, ast.Constant) else None
    if not isinstance(label, str) or not re.fullmatch("[A-Za-z0-9_-]{1,32}", label):
        raise PatternError('a hash starts with a label of letters and digits: hash("t1", E1)')
    if label == _COMMITMENT_LABEL:
        raise PatternError(f"the label {label} is the commitment's")
    return label


def _syntax(source: str) -> ast.expr:
    if stray := re.search(r"""[^A-Za-z0-9_ +*(),"'-]""", source):
        raise PatternError(f"{stray[0]!a} has no place here: the operations are +, - and *")
    try:
        return ast.parse(source, mode="eval").body
    except SyntaxError:
        raise PatternError("check the brackets, and write each product with *") from None


def _arguments(node: ast.expr, function: str) -> list[ast.expr] | None:
    is_call = isinstance(node, ast.Call) and ast.unparse(node.func) == function
    return node.args if isinstance(node, ast.Call) and is_call and not node.keywords else None


def _within_limits(polynomial: Polynomial) -> Polynomial:
    if len(polynomial.terms) > MAX_TERMS:
        raise PatternError(f"the limit is {MAX_TERMS} terms, once multiplied out")
    for monomial, value in polynomial.terms:
        if abs(value) > MAX_COEFFICIENT:
            raise PatternError(f"the limit on a coefficient is {MAX_COEFFICIENT}")
        if sum(name not in _KEYS for name in monomial) > MAX_HASH_DEGREE:
            raise PatternError(f"the limit on the degree in the hashes is {MAX_HASH_DEGREE}")
        if sum(name in _KEYS for name in monomial) > 2:
            raise PatternError("one party cannot compute a product of three secret keys")
    return polynomial
