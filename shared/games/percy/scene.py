"""The whole 256-colour frame."""

import numpy as np

from shared.games.percy.film import Film
from shared.games.percy.war import Terms, War
from shared.picture import HEIGHT, WIDTH, Picture, palette
from shared.simulation import View


def paint(war: War, terms: Terms, film: Film | None, view: View) -> Picture:
    return Picture(np.zeros((HEIGHT, WIDTH), dtype=np.uint8), palette(0))
