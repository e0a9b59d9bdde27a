"""The sleeping sensor and its gateway, through a relay that behaves as a bad radio does."""

import random
import socket
import subprocess
from collections import Counter
from threading import Thread

import pytest

from mirrorball.support.paths import CORE
from mirrorball.targets.toolchain import core_sources, host_program

HELLO, READING = 1, 3


class BadRadio(Thread):
    def __init__(self, gateway_port):
        super().__init__(daemon=True)
        self.gateway = ("127.0.0.1", gateway_port)
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", 0))
        self.mishaps, self.from_sensor = Counter(), []

    def run(self):
        chance, held, sensor = random.Random(1), [], None
        while (received := self.socket.recvfrom(2000))[0]:
            packet, origin = received
            if origin != self.gateway:
                sensor = origin
                self.from_sensor.append(packet)
            to = sensor if origin == self.gateway else self.gateway
            garbled = packet[:-1] + bytes([packet[-1] ^ 1])
            # Every packet is preceded by garbage, and kept to be replayed.
            for junk in (garbled, packet[:5], chance.randbytes(60)):
                self.socket.sendto(junk, to)
            mishap = chance.choice(["lost", "repeated", "late", "none"])
            self.mishaps[mishap] += 1
            for _ in range({"lost": 0, "late": 0, "none": 1, "repeated": 2}[mishap]):
                self.socket.sendto(packet, to)
            if held:
                self.socket.sendto(*chance.choice(held))
            held += [] if mishap == "lost" else [(packet, to)]

    def stop(self):
        self.socket.sendto(b"", self.socket.getsockname())
        self.join()
        self.socket.close()


@pytest.fixture(scope="module")
def programs():
    def build(name):
        own = (CORE / "example" / f"{part}.c" for part in (name, "link", "datagram"))
        return host_program([*core_sources(), *own], ["-O0", "-DMB_XOODOO_ONLY"])

    return build("sensor"), build("gateway")


def test_each_reading_arrives_once_and_in_order(programs, tmp_path):
    sensor, gateway = programs
    readings = [f"{degrees} degrees" for degrees in range(12)]
    with subprocess.Popen([gateway, "12"], stdout=subprocess.PIPE, text=True) as process:
        port, key = process.stdout.readline().split()
        radio = BadRadio(int(port))
        radio.start()
        try:
            for some in (readings[:7], readings[7:]):
                command = [
                    sensor,
                    str(radio.socket.getsockname()[1]),
                    key,
                    tmp_path / "flash",
                    *some,
                ]
                subprocess.run(command, check=True, timeout=120)
            printed = process.communicate(timeout=60)[0]
        finally:
            radio.stop()
            process.kill()
    assert printed.splitlines() == readings
    assert [(path.name, path.stat().st_mode & 0o777) for path in tmp_path.iterdir()] == [
        ("flash", 0o600)
    ]
    assert len(radio.mishaps) == 4
    assert len({packet for packet in radio.from_sensor if packet[0] == HELLO}) == 1
    nonces = [packet[1:9] for packet in radio.from_sensor if packet[0] == READING]
    assert len(set(nonces)) == len(nonces) > len(readings)
