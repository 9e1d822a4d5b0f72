from os import environ

DATABASE_URL = environ["DATABASE_URL"]
POOL_SIZE = int(environ.get("POOL_SIZE", 20))
REPLAY_HEADER = environ.get("REPLAY_HEADER", "X-Request-Id")
BANK_URL = environ["BANK_URL"]
BANK_WAIT_SECONDS = int(environ.get("BANK_WAIT_SECONDS", 40))
