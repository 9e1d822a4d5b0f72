from files.limits.names import clean


def test_slashes_are_replaced():
    assert clean("accounts/closed.csv") == "accounts_closed.csv"
