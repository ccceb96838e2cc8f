"""The host benchmark's own arithmetic and checks. The peers are not needed."""

import pytest

import lab
from lab.host.contenders import ENCRYPT, Wattle
from lab.host.race import Row, race


def test_the_ratio_pairs_the_rounds():
    row = Row.of("set", "keygen", {"Wattle": [1e-6, 2e-6, 30e-6], "peer": [2e-6, 8e-6, 40e-6]})
    assert (row.wattle, row.peer, row.portable) == (pytest.approx(2), pytest.approx(8), None)
    assert (row.ratio, *row.quartiles) == pytest.approx((0.5, 0.25, 0.75))


@pytest.mark.parametrize("name", ["ees443ep1", "mlkem512"])
def test_wrong_results_and_failed_calls_are_noticed(name):
    wattle = Wattle(name)
    assert len(race(name, [wattle], seconds=0)) == 3
    last = wattle.exchanges[-1]
    last.sent[31] = last.sent[31][0] ^ 1
    with pytest.raises(lab.Fault, match="did not recover"):
        wattle.check(wattle.exchanges)
    wattle.pk_len -= 1
    with pytest.raises(lab.Fault, match="a call of Wattle failed"):
        wattle.batch(ENCRYPT, wattle.exchanges)()
