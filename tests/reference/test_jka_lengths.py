"""An opening is only hashed, so nothing later would notice its length."""

import pytest

from mirrorball_ref.errors import RejectedError
from mirrorball_ref.jka.parties import Responder
from mirrorball_ref.jka.profile import KeyPair
from mirrorball_ref.jka.variants import VARIANTS


@pytest.mark.parametrize("name", ["P01", "P04"])
@pytest.mark.parametrize("length", [0, 31, 33])
def test_an_opening_of_another_length_is_refused(name, length):
    with pytest.raises(RejectedError):
        Responder(VARIANTS[name], KeyPair(2), KeyPair(3).public).reply(bytes(length))
