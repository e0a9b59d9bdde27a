"""A test's C program linked with the core, with one interface on the host and in the simulators."""

import ctypes
from pathlib import Path

from mirrorball.bench.simulated import profile
from mirrorball.targets.toolchain import core_sources, firmware, host_architecture, host_program

HERE = Path(__file__).parent
SHARED_LIBRARY = ("-shared", "-fPIC", "-fno-semantic-interposition", "-Wl,-z,now,-Bsymbolic")


def x25519_sources(*others):
    """The host's X25519 and the files named, which are quicker to compile than the whole core."""
    stems = ("x25519", "limbs", "bytes", "secrecy", "processor", *others)
    every = core_sources(host_architecture())
    return [
        path for path in every if path.stem in stems or path.stem.startswith(("field", "ladder"))
    ]


class Simulated:
    def __init__(self, target, sources, roots, build=None):
        self._image = firmware(build or target.build, tuple(sources), tuple(roots))
        self._machine = target.machine(self._image)
        self.call, self.stack = self._machine.call, self._machine.stack

    def write(self, name, data):
        self._machine.write(self._image.symbols[name], data)

    def read(self, name, length):
        return self._machine.read(self._image.symbols[name], length)

    def functions_run_by(self, name):
        return profile(self._machine, self._machine.measure(name)).keys()

    def clear_stack(self):
        self.write("stack_limit", bytes(len(self.stack())))


class Native:
    STACK_BYTES = 32768

    def __init__(self, library):
        self._library = ctypes.CDLL(str(library))

    @classmethod
    def built_from(cls, sources, flags=()):
        return cls(host_program([*sources, HERE / "own_stack.c"], [*SHARED_LIBRARY, *flags]))

    def _address(self, name):
        return ctypes.addressof(ctypes.c_uint8.in_dll(self._library, name))

    def write(self, name, data):
        ctypes.memmove(self._address(name), data, len(data))

    def read(self, name, length):
        return ctypes.string_at(self._address(name), length)

    def call(self, name):
        self._library.call_on_own_stack(self._library[name])

    def stack(self):
        return self.read("own_stack", self.STACK_BYTES)

    def clear_stack(self):
        self.write("own_stack", bytes(self.STACK_BYTES))
