"""The real server, with two games that the page has never heard of."""

from shared import catalogue
from tests.toys import BIDS, TALLY

if __name__ == "__main__":
    catalogue.GAMES = (*catalogue.GAMES, TALLY, BIDS)

    from lobby.main import main

    main()
