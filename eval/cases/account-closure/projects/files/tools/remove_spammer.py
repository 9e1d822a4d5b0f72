import sys

from files.purge import purge_account

if input(f"Purge {sys.argv[1]}? ") == "yes":
    purge_account(int(sys.argv[1]))
